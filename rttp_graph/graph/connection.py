"""Run statements, and turn the driver's faults into messages with a remedy."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, Self

import neo4j
from neo4j import exceptions as faults

from rttp_graph.errors import InputError, RttpError, TransientError
from rttp_graph.graph.address import Address, configured_address
from rttp_graph.graph.local.server import LocalServer
from rttp_graph.graph.statements import statement

Row = dict[str, Any]
RETRY_SECONDS = 8
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Runner(Protocol):
    """Runs named statements: each in a transaction of its own (`Graph`), or all in one (`Transaction`)."""

    connections: int
    """How many statements may run at once"""

    def read(self, name: str, /, label: str | None = None, **parameters: Any) -> list[Row]: ...

    def write(self, name: str, /, label: str | None = None, **parameters: Any) -> list[Row]: ...


class Transaction:
    connections = 1

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def read(self, name: str, /, label: str | None = None, **parameters: Any) -> list[Row]:
        return [dict(record) for record in self._transaction.run(statement(name, label), parameters)]

    write = read


class HaltedError(TransientError):
    """After a failed write to its disk, Neo4j refuses all work until it is restarted."""


class DeadlockError(TransientError):
    """The statement was rolled back in favour of another, each time that it was tried."""


class Graph:
    connections = 2

    def __init__(self, address: Address | None = None) -> None:
        """By default NEO4J_URI's server; else the private one, started or restarted as needed."""
        self.before_write: Callable[[], object] = lambda: None
        if address := address or configured_address():
            self._connect(address)
            return
        server = LocalServer()
        try:
            self._connect(server.start())
        except HaltedError:
            server.stop(patience=0)  # it can save nothing more, and may never finish trying
            self._connect(server.start())

    def _connect(self, address: Address) -> None:
        self.address = address
        with self.explained():
            self._driver = neo4j.GraphDatabase.driver(
                self.address.uri,
                auth=(self.address.username, self.address.password),
                connection_timeout=10,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.02,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                with self.session() as session:  # unlike a managed transaction, this fails at once
                    session.run(statement("schema/ping")).consume()
            except Exception as error:
                self.close()
                if isinstance(error, ValueError):  # how the driver reports an unknown host
                    raise faults.ServiceUnavailable from error
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    def session(self, mode: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        return self._driver.session(
            database=self.address.database,
            default_access_mode=mode,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )

    def read(self, name: str, /, label: str | None = None, **parameters: Any) -> list[Row]:
        with self.explained(), self.session() as session:
            return session.execute_read(_rows, statement(name, label), parameters)

    def write(self, name: str, /, label: str | None = None, **parameters: Any) -> list[Row]:
        with self.explained(), self.session() as session:
            self.before_write()
            return session.execute_write(_rows, statement(name, label), parameters)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """All of its writes land, or none."""
        with self.explained(), self.session() as session, session.begin_transaction() as transaction:
            yield Transaction(transaction)
            self.before_write()

    def query(self, text: str, parameters: Row | None = None) -> tuple[list[str], list[Row]]:
        """Columns and rows of any Cypher text. The server refuses writes in a read session."""
        with self.explained(), self.session(neo4j.READ_ACCESS) as session:
            try:
                result = session.begin_transaction().run(text, parameters)
                return list(result.keys()), result.data()
            except faults.ClientError as error:
                if "AccessMode" in (error.code or "") or "Forbidden" in (error.code or ""):
                    raise InputError("Queries here are read-only. Use Neo4j Browser to write.") from None
                raise InputError(f"Neo4j refused the query: {error.message}") from None

    @contextmanager
    def explained(self) -> Iterator[None]:
        uri = self.address.uri
        try:
            yield
        except faults.AuthError:
            raise InputError(
                f"Neo4j at {uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except faults.ConfigurationError as error:
            raise InputError(f"Cannot use {uri}: {error} Check NEO4J_URI.") from None
        except faults.DriverError:
            raise TransientError(
                f"Neo4j at {uri} cannot be reached. Check that it runs (`rttp status`) and try again."
            ) from None
        except faults.Neo4jError as error:
            cause = f"Neo4j at {uri} failed: {(error.message or '').splitlines()[0]}"
            if "DatabaseNotFound" in (error.code or ""):
                raise InputError(f"{cause} Check NEO4J_DATABASE.") from None
            if "needs to be restarted" in cause or "TransactionLogError" in (error.code or ""):
                raise HaltedError(
                    f"Neo4j at {uri} has halted, perhaps on a full disk. Make room, restart it if it is "
                    "your own server, and try again."
                ) from None
            if "Deadlock" in (error.code or ""):
                raise DeadlockError(f"{cause} Try again.") from None
            if "Memory" in (error.code or ""):
                raise RttpError(f"{cause} Raise its heap (RTTP_NEO4J_HEAP for the private server).") from None
            kind = TransientError if error.is_retryable() else RttpError
            raise kind(f"{cause} Check its log and free disk space, and try again.") from None


def _rows(transaction: neo4j.ManagedTransaction, text: str, parameters: Row) -> list[Row]:
    return [dict(record) for record in transaction.run(text, parameters)]
