"""Writes that leave the previous file whole when they fail."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import smart_open

FilePath = str | os.PathLike[str]


def check_writable(path: FilePath) -> None:
    """Raise now, before long work, if `path` cannot be a file."""
    target = Path(path)
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder. Name a file to write.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {target}: the folder {target.parent} does not exist. Create it first.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise PermissionError(f"Cannot write {target}: permission denied. Choose another place.")


@contextmanager
def atomic_open(path: FilePath, mode: str = "wb", **options: Any) -> Iterator[IO[Any]]:
    """Open a file that replaces `path` once it is complete. A suffix such as `.gz` compresses it."""
    check_writable(path)
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
        with open(path, mode, **options) as stream:
            yield stream
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{uuid.uuid4().hex}.partial{Path(path).suffix}")
    try:
        with smart_open.open(partial, mode, **options) as stream:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            yield stream
        with open(partial, "rb+") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
