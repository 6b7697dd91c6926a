"""Writes that leave the previous file whole when they fail."""

import glob
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .compression import open_file

FilePath = str | os.PathLike[str]
WINDOWS = sys.platform == "win32"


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
        with open_file(partial, mode, **options) as stream:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            yield stream
        with open(partial, "rb+") as written:
            _flush_to_disk(written.fileno())
        try:
            (_replace_on_windows if WINDOWS else os.replace)(partial, target)
        except PermissionError as error:
            kept = partial.rename(target.with_stem(f"{target.stem}-{uuid.uuid4().hex[:8]}"))
            raise PermissionError(
                f"Cannot replace {path}: it is protected, or a program has it open. The new file is {kept}. "
                "Close that program, and rename the file."
            ) from error
    finally:
        partial.unlink(missing_ok=True)


def open_replaceable(path: FilePath, flags: int) -> int:
    """An `opener` for reading a file that `atomic_open` may replace while it is open or mapped."""
    if sys.platform != "win32":
        return os.open(path, flags)
    import ctypes
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

    # Python's own handles lack FILE_SHARE_DELETE, without which nobody can rename the file.
    generic_read, share_all, open_existing = 0x80000000, 0x7, 3
    create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create.argtypes, create.restype = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE), HANDLE
    handle = create(os.fspath(path), generic_read, share_all, None, open_existing, 0, None)
    if handle == HANDLE(-1).value:
        code = ctypes.get_last_error()
        raise OSError(None, ctypes.FormatError(code), os.fspath(path), code)
    return msvcrt.open_osfhandle(handle, flags)


def _flush_to_disk(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, fsync leaves the data in the drive's cache.
        import fcntl

        with suppress(OSError):  # Network drives do not offer it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _replace_on_windows(partial: Path, target: Path) -> None:
    """Windows can rename a mapped file but neither replace nor delete it, so it is moved aside for a later save."""
    try:
        os.replace(partial, target)
    except PermissionError:
        aside = target.rename(target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.replaced"))
        try:
            os.replace(partial, target)
        except BaseException:
            aside.rename(target)
            raise
    for earlier in target.parent.glob(f".{glob.escape(target.name)}.{'?' * 8}.replaced"):
        with suppress(OSError):  # It is still mapped.
            earlier.unlink()
