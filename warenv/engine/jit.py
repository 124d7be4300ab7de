"""The one place that sets Numba's options.

A `rule` is an ordinary Python function that is compiled when compiled code calls it. A `kernel` is an entry point:
Python calls it with arrays, and it runs compiled, without the GIL. Neither may allocate. Either may be a
closure over rules and record classes, but not over data.
"""

import hashlib
import sys
import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.core.errors import NumbaExperimentalFeatureWarning
from numba.core.types.misc import unliteral
from numba.core.typing.templates import infer_global

from warenv.engine.cache import enable_cache
from warenv.engine.sources import definitions_in

Function = TypeVar("Function", bound=Callable[..., Any])

# A rule that was compiled for a record is reused for one that begins with it, which is what inheritance means here.
warnings.filterwarnings("ignore", "(?s).*has been considered a subtype of", NumbaExperimentalFeatureWarning)

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

IS_COMPILING = not numba.config.DISABLE_JIT
"""False under NUMBA_DISABLE_JIT=1, when everything runs as plain Python."""


def kernel(function: Function) -> Function:
    """Compile an entry point on its first call."""
    if not IS_COMPILING:
        return function
    _KERNELS.append(dispatcher := _dispatcher(function, nogil=True))
    return cast(Function, dispatcher)


def rule(function: Function) -> Function:
    """Let compiled code call `function`. Python callers still get the plain function."""
    return _register(function, False)


def inner_rule(function: Function) -> Function:
    """A `rule` that is copied into its callers, for the innermost loops."""
    return _register(function, True)


def _register(function: Function, inline: bool) -> Function:
    if not IS_COMPILING:
        return function
    dispatcher = _dispatcher(function, no_cpython_wrapper=True, forceinline=inline)
    template = dispatcher.get_call_template
    # Numba would compile the function again for each integer width, enum and literal passed to it.
    dispatcher.get_call_template = lambda args, keywords: template(tuple(map(_widen, args)), keywords)
    infer_global(function, types.Dispatcher(dispatcher))
    _RULES.append(dispatcher)
    return function


# Numba's type holds a dispatcher only weakly.
_RULES: list[Any] = []
_KERNELS: list[Any] = []


def _widen(argument: Any) -> Any:
    if isinstance(argument, types.Integer | types.IntEnumMember):
        return types.int64
    return unliteral(argument)


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    definitions = list(definitions_in(function))
    if function.__closure__:
        # Machine code and cache files go by this name, and one loop is compiled around each system's rules.
        function.__qualname__ = f"{function.__name__}_{hashlib.sha256(str(definitions).encode()).hexdigest()[:12]}"
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    enable_cache(dispatcher, {module for module, _ in definitions})
    return dispatcher


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says why nothing seems to happen, the first time that a kernel is not in the cache."""

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if dispatcher in _KERNELS:
            job = dispatcher.py_func.__name__.replace("_", " ")
            kept = " (once; later runs load it from the cache)" * bool(dispatcher.stats.cache_path)
            print(f"warenv: compiling '{job}'{kept}", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        """The end of a compile needs no notice."""


event.register("numba:compile", _CompileNotice())
