"""What a citation service has answered so far. Nothing here reaches a corpus until it is published."""

import json
import uuid
from dataclasses import fields
from datetime import date, timedelta

import pandas as pd
from upath import UPath

from rttp_graph.sources.citations.source import Answers, Work
from rttp_graph.storage import read_table, write_bytes, write_table

WORK_COLUMNS = [field.name for field in fields(Work)]
UNKNOWN = vars(Work(id="", citations=0)) | {"citations": float("nan")}
# Counts further apart than this are no longer comparable, so the round starts over.
LONGEST_ROUND = timedelta(days=30)
# A title that found nothing is searched for again after this long.
MISS_LASTS = timedelta(days=180)
ROUND_STATE = "round.json"
UNSAVED_ANSWERS = 2000
UNSAVED_TITLES = 25


def works_table(answers: Answers, key: str) -> pd.DataFrame:
    rows = [{key: name, **(vars(work) if work else UNKNOWN)} for name, work in answers.items()]
    return pd.DataFrame(rows, columns=[key, *WORK_COLUMNS]).astype({"citations": float})


def table_works(table: pd.DataFrame, key: str) -> Answers:
    rows = zip(table[key], table[WORK_COLUMNS].to_dict("records"), strict=True)
    return {name: Work(**row) if row["id"] else None for name, row in rows}


def is_open(folder: UPath) -> bool:
    """Whether a round has begun and not ended."""
    state = _read_json(folder / ROUND_STATE)
    return bool(state) and state["ended"] is None


def _read_json(path: UPath) -> dict:
    return json.loads(path.read_bytes()) if path.exists() else {}


class Round:
    """One pass over all of a domain's papers, which may take several days' budgets."""

    def __init__(self, folder: UPath, today: date) -> None:
        self._state, self._parts, self._today = folder / ROUND_STATE, folder / "round", today
        state = _read_json(self._state)
        self.began = date.fromisoformat(state["began"]) if state else today
        self._unsaved: Answers = {}
        self.answers: Answers = {}
        if state and state["ended"] in (None, today.isoformat()) and today - self.began <= LONGEST_ROUND:
            for part in sorted(self._parts.glob("*.parquet")):
                self.answers |= table_works(read_table(part), "handle")
        else:
            self.start_over()

    def start_over(self) -> None:
        self.began = self._today
        self._keep_only({})

    def forget_misses(self) -> None:
        self._keep_only({handle: work for handle, work in self.answers.items() if work})

    def add(self, answers: Answers) -> None:
        self.answers |= answers
        self._unsaved |= answers
        if len(self._unsaved) >= UNSAVED_ANSWERS:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            write_table(self._parts / f"{uuid.uuid4().hex}.parquet", works_table(self._unsaved, "handle"))
            self._unsaved = {}

    def end(self) -> None:
        self._write_state(ended=self._today.isoformat())

    def _keep_only(self, answers: Answers) -> None:
        for part in list(self._parts.glob("*.parquet")):
            part.unlink(missing_ok=True)
        self._write_state(ended=None)
        self.answers, self._unsaved = answers, dict(answers)
        self.save()

    def _write_state(self, ended: str | None) -> None:
        write_bytes(self._state, json.dumps({"began": self.began.isoformat(), "ended": ended}).encode())


class TitleMatches:
    """The work that each paper without a DOI turned out to be. Searches are dear, so these outlive rounds."""

    def __init__(self, folder: UPath, today: date) -> None:
        self._path, self._today, self._unsaved = folder / "titles.json", today, 0
        self._found: dict[str, list[str]] = _read_json(self._path)

    def id_of(self, key: str) -> str:
        return self._found[key][0] if key in self._found else ""

    def is_due(self, key: str, since: date) -> bool:
        """Never searched for, or not found long before `since`."""
        if key not in self._found:
            return True
        work, day = self._found[key]
        return not work and since - date.fromisoformat(day) > MISS_LASTS

    def is_from_before(self, key: str, day: date) -> bool:
        return date.fromisoformat(self._found[key][1]) < day

    def forget_todays_misses(self) -> None:
        kept = {key: entry for key, entry in self._found.items() if entry != ["", self._today.isoformat()]}
        self._found, self._unsaved = kept, len(self._found) - len(kept)
        self.save()

    def add(self, key: str, work: str | None) -> None:
        self._found[key] = [work or "", self._today.isoformat()]
        self._unsaved += 1
        if self._unsaved >= UNSAVED_TITLES:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            write_bytes(self._path, json.dumps(self._found).encode())
            self._unsaved = 0
