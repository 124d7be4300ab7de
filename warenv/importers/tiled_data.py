"""The tiles of a Tiled layer, unpacked within the limit on a map's size."""

import base64
import gzip
import io
import zlib
from dataclasses import dataclass

import numpy as np
import zstandard
from numpy.typing import NDArray

from warenv.core.errors import InputError
from warenv.core.limits import MAX_FILE_BYTES
from warenv.core.names import shown
from warenv.importers.tiled_format import Chunk, Layer, TileNumbers, unflipped

Cells = NDArray[np.int64]
"""A row for each tile: its column, its row and its number."""

_BYTES_A_TILE = 4


@dataclass
class Unpacker:
    room: int = MAX_FILE_BYTES
    """The bytes that the rest of the map may unpack to."""

    def cells(self, layer: Layer) -> Cells:
        parts = [np.empty((0, 3), np.int64)]
        for chunk in layer.chunks or [layer]:
            if chunk.data is not None:
                gids = self._gids(chunk, layer).reshape(chunk.height, chunk.width)
                ys, xs = gids.nonzero()
                parts.append(np.column_stack([xs + chunk.x, ys + chunk.y, gids[ys, xs]]))
        return np.concatenate(parts)

    def _gids(self, chunk: Chunk, layer: Layer) -> NDArray[np.int64]:
        count = chunk.width * chunk.height
        self.room -= _BYTES_A_TILE * count
        if self.room < 0:
            raise InputError(f"unpacked, the map is past the limit of {MAX_FILE_BYTES // 1_000_000} MB")
        if layer.encoding == "base64" and isinstance(chunk.data, str):
            return _unpacked(chunk.data, layer.compression, count)
        gids = TileNumbers.read({"data": chunk.data}).data
        if len(gids) != count:
            raise InputError(f"its {len(gids)} tiles do not fill its width and height, {chunk.width} x {chunk.height}")
        return np.array(gids, np.int64)


def _unpacked(text: str, compression: str, count: int) -> NDArray[np.int64]:
    size = _BYTES_A_TILE * count
    try:
        tiles = _inflate(base64.b64decode(text), compression, size + 1)
    except (ValueError, OSError, EOFError, zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"its tiles cannot be unpacked: {error}") from None
    if len(tiles) != size:
        amount = "more" if len(tiles) > size else "fewer"
        raise InputError(f"it unpacks to {amount} than the {count} tiles that its size sets as the limit")
    gids: NDArray[np.int64] = unflipped(np.frombuffer(tiles, "<u4").astype(np.int64))
    return gids


def _inflate(packed: bytes, compression: str, most: int) -> bytes:
    match compression:
        case "":
            return packed
        case "zlib":
            return zlib.decompressobj().decompress(packed, most)
        case "gzip":
            return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(most)
        case "zstd":
            return zstandard.ZstdDecompressor().stream_reader(packed).read(most)
    raise ValueError(f"unknown compression {shown(compression)}")
