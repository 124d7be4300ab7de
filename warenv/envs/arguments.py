"""Clear errors for keyword arguments that an environment does not take."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

from warenv.core.errors import InputError
from warenv.core.names import unknown

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


class UnknownArgumentError(InputError, TypeError):
    """A keyword argument is not known. This is a `TypeError` too, as Python's own error for that is."""


def names_unknown_arguments(
    passes_to: Callable[..., Any] | None = None, causes: Mapping[str, str] | None = None
) -> Callable[[Callable[Arguments, Made]], Callable[Arguments, Made]]:
    """A decorator that refuses a keyword with the nearest valid one, or with its entry in `causes`.

    `passes_to` is the function that takes the decorated one's `**` arguments.
    """

    def decorate(function: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
        takers = [inspect.signature(one).parameters for one in (function, passes_to) if one]
        valid = dict.fromkeys(name for some in takers for name, one in some.items() if one.kind != one.VAR_KEYWORD)

        @functools.wraps(function)
        def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Made:
            for name in keywords:
                if name not in valid:
                    cause = (causes or {}).get(name) or unknown("argument", name, valid)
                    raise UnknownArgumentError(f"{function.__name__}: {cause}")
            return function(*arguments, **keywords)

        return checked

    return decorate
