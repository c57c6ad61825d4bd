"""Derive a clean title and a kind from the text of each session heading."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.settings import Settings
from rttp_graph.topics.corrections import Corrections
from rttp_graph.topics.words import STOP_WORDS, split_words, subject_words, synonym_replacer, word_set

TOPICAL, CATCH_ALL, NOT_RESEARCH = "topical", "catch-all", "not-research"


# A part of a heading that has only these words, numbers and the venue's name says nothing of its subject.
# One other word is enough to make it a subject: "Panel Data", "Short Text", "Search Sessions".
FORMAT_WORDS = word_set(
    """abstract abstracts accepted acm additional address addresses afternoon announcement announcements
    annual applied april article articles august award awards back best breaking brief candidate candidates
    case chair chairs closing co collection competition conference consortium contents contributed
    contribution contributions day days december demo demonstration demonstrations demos discussion
    discussions distinguished doctoral editorial editorials errata erratum experience extended fast february
    finalists findings first foreword forum forward friday front frontmatter full general graduate group
    highlight highlights honorable honourable ideas ieee includes industrial industry international invited
    issue january joint journal july june keynote keynotes late lecture lectures lightning located long main
    march matter meeting mention mentions misc miscellanea miscellaneous mix mixed monday morning nominee
    nominees note notes novel november october opening oral orals outstanding overview panel panels paper
    papers part perspective perspectives phd plenary position poster posters potpouri potpourri potpourris
    practice preface presentation presentations proceedings program programme progress refereed regular
    remarks report reports reproducibility research resource saturday second section selected seminar
    seminars september session sessions short speaker speakers special speech spotlight spotlights student
    students studies study submissions summaries summary sunday symposium talk talks technical theme third
    thursday topic topics track tracks tuesday tutorial tutorials undergraduate various volume wednesday
    welcome work works workshop workshops"""
)
# Alone these are subjects somewhere; they are formats only beside another format word.
ALSO_SUBJECTS = word_set(
    """3d address announcements case collection competition discussion experience forum group highlights
    matter meeting practice presentation program reproducibility resource speaker speakers speech students
    summaries volume work"""
)
SUBJECTS_OF_FORMAT_WORDS = re.compile(r"\b(?:panel stud|student experience|research practice)", re.I)
ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
NUMBER = rf"(?:\d+(?:[a-f]\d?|[.-][1-9]\d?|st|nd|rd|th)?|{ROMAN}[a-f]?|[a-z]\d{{1,2}}|[a-h])"
IS_NUMBER = re.compile(NUMBER, re.IGNORECASE).fullmatch

ASIDES = re.compile(
    r"[-–—,(\s]*\b(?:(?:sponsored|supported|hosted|chaired|presented) by|(?:session )?chairs?:|sponsor:).*"
    r"|\((?:rooms?|hall|alphabetical)\b[^)]*\)|\b\d{1,2}:\d\d\s*(?:[ap]m)?",
    re.IGNORECASE,
)
BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]](?!\w)")
SEPARATOR = re.compile(
    r"\s*(?:>>|[:|]|/(?=session\b)|\s[-–—]+\s|--+|—|(?<=\d)[-.)]\s|(?<=track)-\s)\s*", re.IGNORECASE
)
LEADING_FORMAT = re.compile(
    rf"^(?:(?:\w+ )?(?:session|track) #?{NUMBER}(?:[-.][a-h])?[.,]?\s+|\d{{1,2}}[a-c]?\s+(?!dimension)"
    r"|(?:(?:short|long|full|research|oral) papers|posters|demos|demonstrations) on\s+"
    r"|(?:special )?(?:session|track) on\s+"
    r"|opening (?:&|and)\s+)",
    re.IGNORECASE,
)
TRAILING_FORMAT = re.compile(
    r"(?:\s+(?i:(?:(?:short|long|full|oral|research) )?(?:papers?|posters?|demos?|demonstration) sessions?"
    r"|(?:short|long|full|oral|research) papers|papers|posters|track|potpourri)"
    r"|[\s,;]+(?:(?:and|&) )?(?i:miscellaneous|potpourris?|more|misc\.?)"
    r"|[\s,-]+(?:(?i:part|session) )?#?(?:\d{1,2}[a-cA-C]?|I{1,3}|IV|VI{0,3}|IX|i{2,3}|[AB])"
    r"|\s*\((?i:cont(?:inued|'?d)?\.?)\))$"
)
NUMBER_IS_NAME = re.compile(
    r"\b(?:type|phase|class|war|covid|tier|level|layer|hepatitis|vitamin|influenza)[ -]\w+$", re.I
)
TRACK_CODE = re.compile(r"[A-Z]{1,4}[ -]?\d{1,2}[A-Za-z]?|(?i:industr\w+|research) (?:and|&) \w+ \d{1,2}")
NAMED_TRACK = re.compile(r"\b(?:track|session|papers|posters|workshop)\b", re.IGNORECASE)
TRACK_PREFIX = re.compile(r"^([A-Z][\w&]*[A-Z][\w&]*)(?: [\dIVX]+)?(?::| [-–] | (?=(?i:short )?[Pp]apers))")

NEVER_RESEARCH = re.compile(
    r"\bkeynotes?\b|\bdoctoral (?:consortium|symposium)|\b(?:front|back) ?matter\b|\binvited (?:talk|lecture)"
    r"|^(?:tutorial|panel)s? (?:on|discussion|session)\b|\b(?:award|memorial|turing) (?:talk|lecture)",
    re.IGNORECASE,
)
NOT_RESEARCH_FORMAT = re.compile(
    r"\b(?:panels?|tutorials?|workshops|workshop (?:summar|overview|abstract|report)\w*|seminars?|doctoral"
    r"|phd|preface|foreword|editorials?|errat(?:a|um)|remarks|plenary (?:talk|lecture|address|speaker)s?"
    r"|industry days?|invited speakers?)\b",
    re.IGNORECASE,
)


def describe_sessions(
    corpus: Corpus, settings: Settings, corrections: Corrections | None = None
) -> pd.DataFrame:
    """key, title (clean; "" where the heading names no subject), words; in the order of `corpus.sessions`."""
    sessions = corpus.sessions
    headings = sessions.heading.tolist()
    titles = [
        clean_title(heading, names) for heading, names in zip(headings, _own_names(corpus), strict=True)
    ]
    if settings.method == "paper":
        texts = headings
    else:
        texts = titles = list(map(synonym_replacer((corrections or Corrections()).synonyms), titles))
    words = {text: subject_words(text) for text in set(texts)}
    return pd.DataFrame(
        {
            "key": sessions.key,
            "title": pd.Series(titles, dtype=str),
            "words": pd.Series([words[text] for text in texts], dtype=object),
        }
    )


@lru_cache(maxsize=2**18)  # the sessions of a million papers, which two stages clean
def clean_title(heading: str, names: frozenset[str] = frozenset()) -> str:
    """Without numbering, format, sponsor and `names`: the lower-case words that name a venue or track."""
    parts = _parts(heading, names)
    subjects = []
    for position, part in enumerate(parts):
        is_prefix = position < len(parts) - 1
        if _is_format(part, names) or _is_named_track(part, is_prefix):
            continue
        subject = _trim(part)
        if subject and not _is_format(subject, names):
            subjects.append(subject)
    title = ": ".join(dict.fromkeys(subjects))
    return title[0].upper() + title[1:] if title.split(" ")[0].islower() else title


@lru_cache(maxsize=2**14)
def names_no_research(heading: str, venue: str = "") -> bool:
    """Whether the wording marks keynotes, panels, tutorials, front matter and the like."""
    names = frozenset(split_words(venue))
    for part in _parts(heading, names):
        if NEVER_RESEARCH.search(part):
            return True
        if NOT_RESEARCH_FORMAT.search(part) and (_is_format(part, names) or _is_named_track(part, False)):
            return not re.search(r"\bworkshops\b.*(?:>>|\bpapers\b)", heading, re.IGNORECASE)
    return bool(re.fullmatch(r"(?!.*\b(?:papers?|best)\b)[\w -]+ award", heading, re.IGNORECASE))


def heading_matcher(corpus: Corpus, titles: pd.Series) -> Callable[[str], list[int]]:
    """A function from the user's text to the rows of the sessions with that heading or clean title."""
    rows: dict[str, set[int]] = {}
    for texts in (corpus.sessions.heading, titles):
        for row, text in enumerate(texts.tolist()):
            rows.setdefault(fold(text), set()).add(row)
    return lambda text: sorted(rows.get(fold(text), ()))


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _parts(heading: str, names: frozenset[str]) -> list[str]:
    text = ASIDES.sub("", " ".join(unicodedata.normalize("NFKC", heading).split()))
    text = BRACKETS.sub(lambda match: "" if _is_format(match[1], names) else match[0], text)
    text = re.sub(r"(?<= )&(?=\w)", "& ", text)
    parts = (part.strip(" -–—,.;") for part in SEPARATOR.split(text))
    return [part for part in parts if part]


def _is_format(part: str, names: frozenset[str]) -> bool:
    words = [word for word in split_words(part) if word not in STOP_WORDS]
    if SUBJECTS_OF_FORMAT_WORDS.search(part):
        return False
    if (
        words
        and words[0] in ALSO_SUBJECTS
        and all(word in ALSO_SUBJECTS or IS_NUMBER(word) for word in words)
    ):
        return False
    return all(word in FORMAT_WORDS or word in names or IS_NUMBER(word) for word in words)


def _is_named_track(part: str, is_prefix: bool) -> bool:
    """Such as "KM Session 3" and "TVCG Papers": formats and acronyms only, or "ML2" before a subject."""
    if is_prefix and TRACK_CODE.fullmatch(part):
        return True
    rest = re.sub(r"\b[A-Z][\w&]*[A-Z][\w&]*\b|\b[A-Z]\b|\w+s['’](?= )", "", part)
    has_format = NAMED_TRACK.search(rest) or NOT_RESEARCH_FORMAT.search(rest)
    return bool(has_format) and _is_format(rest, frozenset())


def _trim(part: str) -> str:
    part = LEADING_FORMAT.sub("", part)
    while not NUMBER_IS_NAME.search(part) and (shorter := TRAILING_FORMAT.sub("", part)) != part:
        part = shorter
    return part.strip(" -–—,.;")


def _own_names(corpus: Corpus) -> list[frozenset[str]]:
    """For each session, the words that name its venue or one of its edition's tracks.

    A track's name is an acronym that starts several headings, and that their papers' titles hardly use:
    "VAST: Text" has one, "XML: Querying" has none.
    """
    sessions = corpus.sessions
    prefixes = [
        match[1].casefold() if (match := TRACK_PREFIX.match(text)) else "" for text in sessions.heading
    ]
    prefixed = sessions.assign(prefix=pd.Series(prefixes, dtype=str)).query("prefix != ''")
    papers = corpus.papers[["session_key", "title"]].merge(prefixed, left_on="session_key", right_on="key")
    pairs = zip(papers.prefix.tolist(), papers.title.tolist(), strict=True)
    papers["uses"] = pd.Series(
        [prefix.rstrip("s") in title.casefold() for prefix, title in pairs], dtype=float
    )
    usage = papers.groupby(["venue", "year", "prefix"]).agg(
        uses=("uses", "mean"), sessions=("key", "nunique")
    )
    tracks: dict[tuple[str, int], list[str]] = {}
    for venue, year, prefix in usage.index[(usage.uses < 0.1) & (usage.sessions > 1)]:
        tracks.setdefault((venue, year), []).extend(split_words(prefix))
    editions = list(zip(sessions.venue.tolist(), sessions.year.tolist(), strict=True))
    names = {edition: frozenset(_acronyms(edition[0]) + tracks.get(edition, [])) for edition in set(editions)}
    return [names[edition] for edition in editions]


def _acronyms(venue: str) -> list[str]:
    """The words of a venue's name that cannot be subjects: "Data Mining Conference" has none."""
    return split_words(" ".join(word for word in venue.split() if not word.istitle() or word == venue))
