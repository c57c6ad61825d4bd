"""A backup's file, without a server."""

from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rttp_graph.backup import read_backup
from rttp_graph.errors import InputError

SOUND = Path(__file__).parent / "pipeline/stored/format-1.zip"


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_backup_is_read_whole_or_refused(tmp_path, random):
    content = bytearray(SOUND.read_bytes())
    content[-random.randint(1, 2000)] = random.randrange(256)  # the archive's index, which has no checksum
    (tmp_path / "saved.zip").write_bytes(content)
    try:
        backup = read_backup(tmp_path / "saved.zip")
    except InputError as error:
        assert "saved.zip is damaged" in str(error)
    else:
        assert all(backup.tables[name].equals(table) for name, table in read_backup(SOUND).tables.items())
