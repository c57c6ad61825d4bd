"""Ways in which a service refuses. Unlike a `TransientError`, none is worth a prompt retry."""

from rttp_graph.errors import RttpError


class RefusedError(RttpError):
    """A service rejects the request or the key."""


class BlockedError(RefusedError):
    """A robots.txt or a bot check says that scripts are not welcome."""


class BudgetSpentError(RefusedError):
    """Today's budget is gone. What was fetched is kept, and the next run resumes."""
