"""Faults that a user can act on. A message gives cause and remedy, and is shown without a traceback."""


class RttpError(Exception):
    """The root of every error that this package raises on purpose."""


class InputError(RttpError):
    """A file, option or setting is wrong. Trying again unchanged cannot help."""


class TransientError(RttpError):
    """A server or service is out of reach or busy. Trying again later may help."""
