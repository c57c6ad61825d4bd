import json
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rttp_graph.config import Config, load_config, write_template
from rttp_graph.errors import InputError

DOMAIN = '[domains.d]\nvenues = ["KDD"]\n'


@pytest.fixture
def load(tmp_path):
    def written_and_loaded(text):
        (tmp_path / "rttp.toml").write_text(text, encoding="utf-8")
        return load_config(tmp_path / "rttp.toml")

    return written_and_loaded


@pytest.mark.parametrize(
    "preset, streams, topics",
    [("DBDM", "cikm icde sigir sigmod", 24), ("CAPP", "asplos usenix isca micro ppopp", 10)],
)
def test_the_template_and_the_preset_give_the_papers_domains(tmp_path, load, preset, streams, topics):
    written = load_config(write_template(tmp_path / "new.toml", preset.lower())).domain(preset)
    for domain in (written, load(f'[domains.d]\npreset = "{preset}"\nsettings.seed = 3').domain("d")):
        assert [venue.stream for venue in domain.venues] == [f"conf/{name}" for name in streams.split()]
        assert (domain.settings.topics, domain.citation_source) == (topics, "openalex")


def test_the_templates_commented_lines_are_valid_and_show_the_defaults(tmp_path, load):
    text = write_template(tmp_path / "new.toml").read_text()
    config = load(re.sub(r"(?m)^# (\w+ = |\[)", r"\1", text))
    assert (config.services, config.schedule) == (Config().services, Config().schedule)
    assert config.domain("DBDM").paths == [tmp_path / "papers.csv"]


def test_init_never_overwrites(tmp_path):
    path = tmp_path / "rttp.toml"
    with pytest.raises(InputError, match=r"'XYZ'.*DBDM or CAPP"):
        write_template(path, "XYZ")
    path.write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        write_template(path)
    assert path.read_text() == "mine"


def test_only_the_default_file_may_be_absent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="rttp init"):
        load_config().domain("d")
    monkeypatch.setenv("RTTP_CONFIG", "other.toml")
    with pytest.raises(InputError, match=r"other\.toml"):
        load_config()
    (tmp_path / "other.toml").write_text(DOMAIN, encoding="utf-8-sig")
    with pytest.raises(InputError, match=r"no domain 'x'\. It has 'd'"):
        load_config().domain("x")


def test_paths_start_from_the_files_folder(tmp_path, load, monkeypatch):
    monkeypatch.setenv("RTTP_HOME", str(tmp_path / "home"))
    assert load("").storage == str(tmp_path / "home" / "storage")
    config = load('storage = "data"\n[domains.d]\npaths = ["a.csv", "~/b.csv"]\npages = "saved"')
    domain = config.domain("d")
    assert (config.folder, config.storage) == (tmp_path, str(tmp_path / "data"))
    assert (domain.paths, domain.pages_folder) == (
        [tmp_path / "a.csv", Path.home() / "b.csv"],
        tmp_path / "saved",
    )
    assert (domain.years(), domain.citation_source) == ([], None)
    monkeypatch.setenv("RTTP_STORAGE", "memory://shared")
    assert config.storage == "memory://shared"


def test_an_encoder_is_a_folder_beside_the_file_or_else_a_name(tmp_path, load):
    text = DOMAIN + 'settings.encoder = "models/mine"'
    assert load(text).domain("d").settings.encoder == "models/mine"
    (tmp_path / "models/mine").mkdir(parents=True)
    assert load(text).domain("d").settings.encoder == str(tmp_path / "models/mine")


def test_a_domain_grows_at_new_year(load):
    domain = load(DOMAIN + "first_year = 2024").domain("d")
    assert domain.years(date(2026, 12, 31)) == [2024, 2025]
    assert domain.years(date(2027, 1, 1)) == [2024, 2025, 2026]
    assert load(DOMAIN + "last_year = 2040").domain("d").years(date(2027, 1, 1))[-1] == 2027


@pytest.mark.parametrize(
    "text, message",
    [
        ("shedule = '* * * * *'", "shedule is unknown. Did you mean schedule?"),
        ("schedule = '0 0 1 13 *'", "schedule = '0 0 1 13 *': the month"),
        ("schedule = 'yearly'", "five cron fields"),
        ("[domains.d]", "domains.d: needs venues"),
        ("[domains.d]\nvenue = []", "domains.d.venue is unknown. Did you mean venues?"),
        ("[domains.d]\nvenues = 'KDD'", "domains.d.venues = 'KDD': Input should be a list"),
        ("[domains.d]\npreset = 'DB'", "preset 'DB' is unknown"),
        ("[domains.d]\nvenues = ['KDD', 'conf/kdd']", "conf/kdd twice"),
        ("[domains.d]\nvenues = ['x> } <y']", "must be a DBLP stream"),
        ("[domains.d]\nvenues = ['journals/pacmmod']", "SIGMOD or PODS"),
        ("[domains.d]\nvenues = [{name = 'X', workshop = true}]", "Did you mean workshops?"),
        (DOMAIN + "citations = 'scholar'", "domains.d.citations = 'scholar'"),
        (DOMAIN + "first_year = 2020\nlast_year = 2019", "last_year 2019 is before"),
        (DOMAIN + "topics = 5", "domains.d.topics is unknown. It belongs in domains.d.settings."),
        (DOMAIN + "schedule = '0 0 1 1 *'", "It belongs at the top of the file"),
        (DOMAIN + "settings.topics = 1", "domains.d.settings.topics = 1"),
        (DOMAIN + "settings.topic = 5", "Did you mean topics?"),
        ("domains = [", "not valid TOML"),
    ],
)
def test_a_wrong_key_or_value_names_itself(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(text)


@pytest.mark.parametrize(
    "line",
    [
        "api_key = 'S3CRET'",
        "openalex = 'https://h/?api_key=S3CRET'",
        "dblp = 'https://me:S3CRET@h'",
        "dblp = 'https://me:S3CRET'",
    ],
)
def test_a_secret_in_the_file_is_refused_unseen(load, line):
    with pytest.raises(InputError, match="services") as raised:
        load(f"[services]\n{line}")
    assert "S3CRET" not in str(raised.value)


@given(st.text(min_size=1).map(lambda text: f"../{text}"))
@settings(max_examples=40, derandomize=True)
def test_a_domains_name_never_steers_a_path(name):
    config = Config.model_validate({"domains": {name: {"preset": "DBDM"}}}).placed(Path("/project"))
    folder = config.domain(name).pages_folder
    assert folder.parent == Path("/project/pages") and re.fullmatch(r"[a-z0-9-]+", folder.name)


def test_reading_the_configuration_imports_nothing_heavy():
    code = "import json, sys, rttp_graph.config; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1]))
    assert not {"pandas", "httpx", "numpy"} & set(loaded)
