"""Errors that are the caller's to fix. The command line prints them without a traceback."""


class InputError(ValueError):
    """A file, name or argument is wrong; the message says where and why."""


class IllegalOrderError(InputError):
    """An order that the rules do not allow now. The battle is as it was."""
