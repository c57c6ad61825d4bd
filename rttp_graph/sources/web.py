"""A polite client for one service: paced, timed out, retried, and silent about its key."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from functools import cache
from time import sleep, time
from typing import Any, Self, TypeVar

import httpx
from filelock import FileLock
from pydantic import TypeAdapter, ValidationError
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    retry_if_not_exception_type,
    stop_after_attempt,
    wait_exponential,
)

from rttp_graph.config import Services
from rttp_graph.errors import InputError, TransientError
from rttp_graph.paths import home_dir
from rttp_graph.sources.challenge import is_challenge
from rttp_graph.sources.errors import BlockedError, RefusedError

Reply = TypeVar("Reply")

USER_AGENT = "rttp-graph"
LOOPBACK = ("127.0.0.1", "::1", "localhost")
LONGEST_WAIT = 300  # seconds; a longer pause is left to the next run
ALTERNATIVES = "Save the contents pages from a browser (`rttp status` lists them), or give a table of papers."

_tls_context = cache(httpx.create_ssl_context)  # slow to build


class OnHoldError(TransientError):
    """The service asked for a pause that is too long to sit out."""


class Service:
    """Subclasses name the service, and say how fast it may be asked and how it takes a key."""

    name = ""
    interval = 1.0
    key_variable = ""
    follows_redirects = True

    def __init__(self, url: str, services: Services) -> None:
        self.url, self.requests = url, 0
        self._retries = services.retries
        address = httpx.URL(url)
        local = address.host in LOOPBACK
        self._key = os.environ.get(self.key_variable, "").strip()
        if self._key and not re.fullmatch(r"[!-~]+", self._key):
            raise InputError(f"{self.key_variable} holds spaces or other characters that no key has.")
        if self._key and address.scheme == "http" and not local:
            raise InputError(
                f"{self.key_variable} would travel unencrypted to {url}. Use https, or unset it."
            )
        if local:  # the user's own mirror: only its robots.txt sets a pace
            self.interval = 0.0
        self._clock = home_dir() / "pacing" / hashlib.sha256(address.netloc).hexdigest()[:16]
        self._client = httpx.Client(
            headers={"User-Agent": USER_AGENT, **(self.key_header(self._key) if self._key else {})},
            timeout=services.timeout,
            follow_redirects=self.follows_redirects,
            trust_env=not local,
            verify=_tls_context(),
            event_hooks={"request": [self._wait_for_turn]},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    def key_header(self, key: str) -> dict[str, str]:
        return {}

    def check_refusal(self, response: httpx.Response) -> None:
        """Raise for a reply that looks transient but is not."""

    def ask(
        self,
        url: str,
        read: Callable[[httpx.Response], Reply],
        *,
        expected: Collection[int] = (),
        **request: Any,
    ) -> Reply:
        """POST if there is a body, else GET. `read` gets status 200 or an `expected` one."""
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError) & retry_if_not_exception_type(OnHoldError),
            stop=stop_after_attempt(self._retries + 1),
            wait=wait_exponential(multiplier=2, max=60),
            sleep=sleep,
            before_sleep=_log_retry,
            reraise=True,
        )
        return retrying(lambda: read(self._send(url, expected, request)))

    def parsed(self, response: httpx.Response, shape: TypeAdapter[Reply]) -> Reply:
        try:
            return shape.validate_json(response.content)
        except ValidationError:
            raise TransientError(f"{self.name} sent a reply that is cut short or is not its API's.") from None

    def refusal(self, response: httpx.Response) -> RefusedError:
        said = response.text.replace(self._key, "[key]") if self._key else response.text
        said = " ".join(re.sub(r"<[^>]*>|[\x00-\x1f]", " ", said).split())[:200]
        denied = self.key_variable and response.status_code in (401, 403)
        remedy = f"Check {self.key_variable}." if denied else "Check its address with `rttp doctor`."
        return RefusedError(
            f"{self.name} refused the request (HTTP {response.status_code}: {said}). {remedy}"
        )

    def _send(self, url: str, expected: Collection[int], request: dict[str, Any]) -> httpx.Response:
        method = "POST" if request.keys() & {"json", "data"} else "GET"
        try:
            response = self._client.request(method, url, **request)
        except httpx.RequestError as error:
            raise TransientError(
                f"{self.name} did not answer at {self.url} ({type(error).__name__})."
            ) from None
        if is_challenge(response.content):
            raise BlockedError(f"{self.name} answers scripts with a bot check. {ALTERNATIVES}")
        self.check_refusal(response)
        status = response.status_code
        if status in (202, 408, 429) or status >= 500:
            with self._times() as times:
                times[1] = time() + _retry_after(response)
            raise TransientError(f"{self.name} is busy or down (HTTP {status}).")
        if status != 200 and status not in expected:
            raise self.refusal(response)
        return response

    def _wait_for_turn(self, _: httpx.Request) -> None:
        with self._times() as times:
            wait = max(min(times[0], time()) + self.interval, times[1]) - time()
            if wait > LONGEST_WAIT:
                raise OnHoldError(f"{self.name} asked for a pause. Try again in {wait / 60:.0f} minutes.")
            if wait > 0:
                sleep(wait)
            times[0] = time()
        self.requests += 1

    @contextmanager
    def _times(self) -> Iterator[list[float]]:
        """When this host was last asked, and until when it wants peace. All local processes share them."""
        self._clock.parent.mkdir(exist_ok=True)
        with FileLock(self._clock.with_suffix(".lock")):
            saved = self._clock.read_text().split() if self._clock.exists() else []
            times = [float(number) for number in saved] or [0.0, 0.0]
            yield times
            self._clock.write_text(f"{times[0]} {times[1]}")


def _log_retry(state: RetryCallState) -> None:
    fault = state.outcome and state.outcome.exception()
    logging.getLogger(__name__).warning("Attempt %d failed: %s", state.attempt_number, fault)


def _retry_after(response: httpx.Response) -> float:
    given = response.headers.get("Retry-After", "0")
    try:
        seconds = (
            float(given)
            if re.fullmatch(r"\d+(\.\d+)?", given)
            else parsedate_to_datetime(given).timestamp() - time()
        )
    except ValueError:
        return 0.0
    return min(seconds, 24 * 3600)
