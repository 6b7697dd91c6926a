"""One file of flat arrays and JSON, which can be memory-mapped and runs no code. See docs/file-format.md."""

import json
import math
import struct
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import smart_open
from smart_open.compression import get_supported_extensions

from .atomic import FilePath, atomic_open

MAGIC = b"JOINTLDA"
PREFIX = struct.Struct("<8sQI")  # magic, header length, header checksum
ALIGNMENT = 64


def write_arrays(
    path: FilePath, kind: str, version: int, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write `meta` (JSON values) and numeric `arrays` atomically."""
    contents, index, offset = [], {}, 0
    for name, array in arrays.items():
        flat = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        index[name] = {"dtype": array.dtype.str, "shape": array.shape, "offset": offset, "crc32": zlib.crc32(flat.data)}
        contents.append(flat)
        offset += flat.size + -flat.size % ALIGNMENT
    header = json.dumps({"kind": kind, "version": version, "size": offset, "meta": meta, "arrays": index}).encode()
    header += b" " * (-(PREFIX.size + len(header)) % ALIGNMENT)
    with atomic_open(path) as stream:
        stream.write(PREFIX.pack(MAGIC, len(header), zlib.crc32(header)) + header)
        for flat in contents:
            stream.write(flat.data)
            stream.write(bytes(-flat.size % ALIGNMENT))


def read_arrays(
    path: FilePath, kind: str, version: int, mmap: Literal["r", "c"] | None = None
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the `meta` and `arrays` of a file of this `kind`, whose format is at most `version`."""
    content = _read_bytes(Path(path), mmap)
    if content[: len(MAGIC)].tobytes() != MAGIC:
        raise ValueError(f"{path} is not a gensim-jointlda {kind}. Give the file that save() or --out wrote.")
    try:
        _, length, checksum = PREFIX.unpack(content[: PREFIX.size].tobytes())
        header = json.loads(_verified(content[PREFIX.size : PREFIX.size + length], checksum).tobytes())
        found, newer, body = header["kind"], header["version"] > version, content[PREFIX.size + length :]
        if found == kind and not newer:
            if body.size != header["size"]:
                raise ValueError(f"it holds {body.size} bytes of arrays instead of {header['size']}")
            return header["meta"], {name: _array(body, **entry) for name, entry in header["arrays"].items()}
    except (ValueError, TypeError, KeyError, AttributeError, struct.error) as error:
        raise damaged(path, error) from error
    if found != kind:
        raise ValueError(f"{path} is a gensim-jointlda {found}, but a {kind} is needed here.")
    raise ValueError(
        f"{path} has format version {header['version']}, newer than this release reads ({version}). "
        "Upgrade gensim-jointlda."
    )


def damaged(path: FilePath, cause: object) -> ValueError:
    """The error for a file whose content is not what was saved."""
    return ValueError(f"{path} is truncated or damaged ({cause}). Copy it again, or save it anew.")


def pack_strings(strings: Sequence[str]) -> np.ndarray:
    """Strings as one array of bytes, for `write_arrays`."""
    return np.frombuffer(json.dumps(list(strings), separators=(",", ":")).encode(), np.uint8)


def unpack_strings(array: np.ndarray) -> list[str]:
    """The inverse of `pack_strings`."""
    return json.loads(array.tobytes())


def _read_bytes(path: Path, mmap: Literal["r", "c"] | None) -> np.ndarray:
    if mmap not in (None, "r", "c"):
        raise ValueError(f"mmap must be None, 'r' or 'c', not {mmap!r}.")
    if path.suffix.lower() not in get_supported_extensions():
        return np.memmap(path, np.uint8, mmap) if mmap and path.stat().st_size else np.fromfile(path, np.uint8)
    if mmap:
        raise OSError(f"{path} is compressed and cannot be memory-mapped. Load it without mmap, or decompress it.")
    with smart_open.open(path, "rb") as stream:
        try:
            return np.frombuffer(bytearray(stream.read()), np.uint8)
        except (EOFError, zlib.error) as error:
            raise damaged(path, error) from error


def _verified(data: np.ndarray, checksum: int) -> np.ndarray:
    if zlib.crc32(data.data) != checksum:
        raise ValueError("a checksum does not match")
    return data


def _array(body: np.ndarray, dtype: str, shape: list[int], offset: int, crc32: int) -> np.ndarray:
    item = np.dtype(dtype)
    if item.kind not in "biuf" or offset % ALIGNMENT:
        raise ValueError(f"an array of type {dtype} at offset {offset} is not allowed")
    return _verified(body[offset : offset + math.prod(shape) * item.itemsize], crc32).view(item).reshape(shape)
