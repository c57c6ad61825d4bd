"""Small answers that hold for one day, so that a repeated run asks for nothing."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from upath import UPath

from rttp_graph.storage import write_bytes


@dataclass(frozen=True)
class DailyCache:
    store: UPath
    today: date

    def get(self, question: str) -> Any:
        """None unless the answer is today's."""
        path = self._path(question)
        entry = json.loads(path.read_bytes()) if path.exists() else {}
        return entry["answer"] if entry.get("day") == self.today.isoformat() else None

    def put(self, question: str, answer: Any) -> None:
        write_bytes(
            self._path(question), json.dumps({"day": self.today.isoformat(), "answer": answer}).encode()
        )

    def remember(self, question: str, ask: Callable[[], Any]) -> Any:
        """An exception from `ask` stores nothing."""
        if (answer := self.get(question)) is None:
            answer = ask()
            self.put(question, answer)
        return answer

    def _path(self, question: str) -> UPath:
        return self.store / "daily" / f"{hashlib.sha256(question.encode()).hexdigest()[:24]}.json"
