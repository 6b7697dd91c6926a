"""One file of flat arrays and JSON, which can be memory-mapped and runs no code. See docs/file-format.md."""

import json
import lzma
import math
import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from mmap import ACCESS_COPY
from mmap import mmap as allocate
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np

from .atomic import FilePath, atomic_open, open_replaceable
from .compression import open_file

MAGIC = b"JOINTLDA"
PREFIX = struct.Struct("<8sQI")  # magic, header length, header checksum
ALIGNMENT = 64
MOST_HEADER_BYTES = 1 << 28
MOST_DECOMPRESSED_BYTES = 1 << 34
BLOCK_BYTES = 1 << 22
# What using JSON values of the wrong type or size raises.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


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
    if len(header) > MOST_HEADER_BYTES:
        raise ValueError(f"The header of {path} would take more than {MOST_HEADER_BYTES:,} bytes, which is the limit.")
    with atomic_open(path) as stream:
        stream.write(PREFIX.pack(MAGIC, len(header), zlib.crc32(header)) + header)
        for flat in contents:
            stream.write(flat.data)
            stream.write(bytes(-flat.size % ALIGNMENT))


def read_arrays(
    path: FilePath, kind: str, version: int, mmap: Literal["r", "c"] | None = None
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return the `meta` and `arrays` of a file of this `kind`, whose format is at most `version`."""
    if mmap not in (None, "r", "c"):
        raise ValueError(f"mmap must be None, 'r' or 'c', not {mmap!r}.")
    with open(path, "rb", opener=open_replaceable) as raw:
        plain = raw.peek(len(MAGIC)).startswith(MAGIC)  # Whatever the file has been renamed to.
        with raw if plain else open_file(Path(path), "rb") as stream:
            header = _read_header(stream, path, kind)
            _check_header(header, path, kind, version)
            size = header["size"]
            if not plain and mmap:
                raise OSError(f"{path} is compressed, so it cannot be memory-mapped. Decompress it, or leave out mmap.")
            if not plain and size > MOST_DECOMPRESSED_BYTES:
                raise ValueError(
                    f"{path} holds {size:,} bytes, and the limit for a compressed file is {MOST_DECOMPRESSED_BYTES:,}. "
                    "Decompress it first."
                )
            with _reading(path):
                if plain and (found := os.fstat(raw.fileno()).st_size - raw.tell()) != size:
                    raise ValueError(f"it holds {found} bytes of arrays instead of {size}")
                body = np.memmap(raw, np.uint8, mmap, raw.tell()) if mmap and size else _read_body(stream, size)
                return header["meta"], {name: _array(body, **entry) for name, entry in header["arrays"].items()}


def damaged(path: FilePath, cause: object) -> ValueError:
    """The error for a file whose content is not what was saved."""
    return ValueError(f"{path} is truncated or damaged ({cause}). Copy it again, or save it anew.")


@contextmanager
def _reading(path: FilePath) -> Iterator[None]:
    """What a decompressor raises on bad bytes, and what JSON of the wrong shape raises where it is used."""
    try:
        yield
    except (EOFError, OSError, zlib.error, lzma.LZMAError, struct.error, *MALFORMED) as error:
        raise damaged(path, error) from error


def _read_header(stream: IO[bytes], path: FilePath, kind: str) -> dict[str, Any]:
    with _reading(path):
        prefix = stream.read(PREFIX.size)
    if not prefix.startswith(MAGIC):
        raise ValueError(f"{path} is not a gensim-jointlda {kind}. Give the file that save() or --out wrote.")
    with _reading(path):
        _, length, checksum = PREFIX.unpack(prefix)
        if length > MOST_HEADER_BYTES:
            raise ValueError(f"its header is longer than {MOST_HEADER_BYTES:,} bytes, which is the limit")
        header = json.loads(_verified(np.frombuffer(stream.read(length), np.uint8), checksum).tobytes())
        if not isinstance(header["kind"], str) or not isinstance(header["version"], int):
            raise ValueError("its header has no kind or version")
        return header


def _check_header(header: Mapping[str, Any], path: FilePath, kind: str, version: int) -> None:
    if header["kind"] != kind:
        raise ValueError(f"{path} is a gensim-jointlda {header['kind']}, but a {kind} is needed here.")
    if header["version"] > version:
        raise ValueError(
            f"{path} has format version {header['version']}, newer than this release reads ({version}). "
            "Upgrade gensim-jointlda."
        )
    if not isinstance(header.get("size"), int) or not isinstance(header.get("meta"), dict):
        raise damaged(path, "its header is incomplete")


def _read_body(stream: Any, size: int) -> np.ndarray:
    """Into whole pages, so that vectors are aligned as under mmap, and memory is used only as bytes arrive."""
    body = np.frombuffer(allocate(-1, size + 1, access=ACCESS_COPY), np.uint8)
    done = 0
    while done <= size and (read := stream.readinto(body[done : done + BLOCK_BYTES].data)):
        done += read
    if done != size:
        raise ValueError(f"it does not hold {size} bytes of arrays")
    return body[:size]


def _verified(data: np.ndarray, checksum: int) -> np.ndarray:
    if zlib.crc32(data.data) != checksum:
        raise ValueError("a checksum does not match")
    return data


def _array(body: np.ndarray, dtype: str, shape: list[int], offset: int, crc32: int) -> np.ndarray:
    item = np.dtype(dtype)
    if item.kind not in "biuf" or not item.isnative or offset % ALIGNMENT or min([offset, *shape]) < 0:
        raise ValueError(f"an array of type {dtype} at offset {offset} is not allowed")
    return _verified(body[offset : offset + math.prod(shape) * item.itemsize], crc32).view(item).reshape(shape)
