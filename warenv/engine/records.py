"""Fixed-layout records that Python and compiled code read by the same field names.

A record class lists its fields as annotations. In Python an instance is a ctypes structure, whose fields are ordinary
ints and floats; in compiled code it is a Numba record over the same bytes.
"""

import ctypes
import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, overload

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Masks = NDArray[np.int8]

U8 = Annotated[int, ctypes.c_uint8]
I16 = Annotated[int, ctypes.c_int16]
I64 = Annotated[int, ctypes.c_int64]

_SCALARS = {int: ctypes.c_int32, float: ctypes.c_float, bool: ctypes.c_bool}

Item = TypeVar("Item")


class Array(Protocol[Item]):
    """An array field, declared as `Annotated[Array[Item], length]`."""

    @overload
    def __getitem__(self, index: int) -> Item: ...

    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...

    def __setitem__(self, index: int, item: Item) -> None: ...


class Record(ctypes.Structure):
    """Base of the classes that `record` lays out. A plain `int` field has 32 bits, and so has a `float`."""


R = TypeVar("R", bound=Record)

OVERLAID = "overlaid"
"""Marks the array fields at a record's end that start at one address, so that unused length takes no memory."""


def record(cls: type[R]) -> type[R]:
    """Lay out a record class from its annotations. An inherited field that is declared again keeps its place."""
    fields: list[tuple[str, Any]] = []
    overlaid: list[tuple[str, Any]] = []
    for name, annotation in inspect.get_annotations(cls).items():
        if not hasattr(cls, name):
            (overlaid if OVERLAID in get_args(annotation) else fields).append((name, _ctype(annotation)))
    if overlaid:
        cls._anonymous_ = ["tail"]
        fields.append(("tail", type("Tail", (ctypes.Union,), {"_fields_": overlaid})))
    cls._fields_ = fields
    return cls


def annotations_of(cls: type[Record]) -> dict[str, Any]:
    """A record's fields in order, inherited ones first."""
    return {name: one for base in reversed(cls.__mro__) for name, one in inspect.get_annotations(base).items()}


def field_types(cls: type[Record]) -> dict[str, Any]:
    """The ctypes type of each of a record's fields, in order."""
    return {name: _ctype(annotation) for name, annotation in annotations_of(cls).items()}


def field_names(cls: type[Record]) -> tuple[str, ...]:
    """The dotted names of a record's numbers, in the order of its memory."""
    names: list[str] = []
    for name, ctype in field_types(cls).items():
        names += [f"{name}.{inner}" for inner in field_names(ctype)] if issubclass(ctype, Record) else [name]
    return tuple(names)


@functools.cache
def dtype_of(ctype: Any) -> Any:
    """The NumPy layout of a record class or of one of its fields."""
    if issubclass(ctype, ctypes.Array):
        return np.dtype((dtype_of(ctype._type_), (ctype._length_,)))
    if not issubclass(ctype, Record):
        return np.dtype(ctype)
    fields = field_types(ctype)
    layout: Any = {
        "names": list(fields),
        "formats": [dtype_of(field) for field in fields.values()],
        "offsets": [getattr(ctype, name).offset for name in fields],
        "itemsize": ctypes.sizeof(ctype),
    }
    return np.dtype(layout, align=True)


def records_in(rows: Bytes, cls: type[Record]) -> NDArray[Any]:
    """The start of each row as a structured element, in place."""
    records: NDArray[Any] = rows[:, : ctypes.sizeof(cls)].view(dtype_of(cls))[:, 0]
    return records


def viewer(cls: type[R]) -> Callable[[NDArray[Any], int], R]:
    """A function that reads one row of an array as a `cls`, in place. The caller keeps the array alive."""

    def view(rows: NDArray[Any], row: int) -> R:
        return cls.from_address(rows[row].ctypes.data)

    def point(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, _ = _row_and_stride(context, builder, signature, args)
        return builder.bitcast(address, context.get_value_type(signature.return_type))

    type_callable(view)(lambda _: lambda rows, row: _numba_type(cls)(rows, types.intp))
    lower_builtin(view, types.Array, types.intp)(point)
    return view


def offset_viewer(cls: type[R]) -> Callable[[Record, int], R]:
    """A function that reads a `cls` in place, so many bytes past the start of another record."""

    def view(base: Record, offset: int) -> R:
        return cls.from_address(ctypes.addressof(base) + offset)

    def point(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(_address_in(builder, *args), context.get_value_type(signature.return_type))

    type_callable(view)(lambda _: lambda base, offset: _numba_type(cls)(base, types.intp))
    lower_builtin(view, types.Record, types.intp)(point)
    return view


def scratch(cls: type[R]) -> Callable[[], R]:
    """A function that gives a `cls` for working in. Compiled, it is not cleared, and lives until its caller returns."""

    def make() -> R:
        return cls()

    def allocate(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        with builder.goto_entry_block():
            space = builder.alloca(cgutils.intp_t, size=-(-ctypes.sizeof(cls) // 8))
        return builder.bitcast(space, context.get_value_type(signature.return_type))

    type_callable(make)(lambda _: lambda: _numba_type(cls))
    lower_builtin(make)(allocate)
    return make


def clear(rows: NDArray[Any], first: int, count: int) -> None:
    """Zero `count` rows of a contiguous array."""
    rows[first : first + count] = 0


def _memset(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address, stride = _row_and_stride(context, builder, signature, args)
    cgutils.memset(builder, address, builder.mul(args[2], stride), 0)
    return context.get_dummy_value()


type_callable(clear)(lambda _: lambda rows, first, count: types.void(rows, types.intp, types.intp))
lower_builtin(clear, types.Array, types.intp, types.intp)(_memset)


def prefetch(item: Record, offset: int) -> None:
    """Ask the processor to fetch the memory this many bytes into a record. In Python it does nothing."""


def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address, word = _address_in(builder, *args), cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *map(word, (0, 3, 1))]
    )
    return context.get_dummy_value()


type_callable(prefetch)(lambda _: lambda item, offset: types.void(item, types.intp))
lower_builtin(prefetch, types.Record, types.intp)(_prefetch)


def _address_in(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(builder.bitcast(pointer, cgutils.voidptr_t), [offset])


def _row_and_stride(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    stride = builder.extract_value(array.strides, 0)
    return _address_in(builder, array.data, builder.mul(args[1], stride)), stride


@functools.cache
def _numba_type(cls: type[Record]) -> Any:
    return numba.from_dtype(dtype_of(cls))


def _ctype(annotation: Any) -> Any:
    if get_origin(annotation) is not Annotated:
        return _SCALARS.get(annotation, annotation)
    kind, detail, *_ = get_args(annotation)
    if get_origin(kind) is Array:
        return _ctype(get_args(kind)[0]) * detail
    return detail if isinstance(detail, type) else _ctype(kind)
