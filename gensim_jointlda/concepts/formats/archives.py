"""Finds the dictionary in a folder, or in a zip or tar archive, which is how FreeDict and CC-CEDICT are downloaded."""

import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO

from ...common.reading import content_suffix
from .limits import MAX_BYTES, MAX_MEMBERS

ARCHIVES = (".zip", ".tar", ".tgz")
NOTES = re.compile(
    r"\..*|(readme|licen[cs]e|copying|install|authors|news|change|todo|makefile)\w*(\..*)?", re.IGNORECASE
)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The dictionary of a folder, or of an archive in a temporary folder, or else `path` itself."""
    if content_suffix(path) not in ARCHIVES or not path.is_file():
        yield _chosen(path, path) if path.is_dir() else path
        return
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary, path.name)).mkdir()
        try:
            _extract(path, folder)
        except (tarfile.TarError, zipfile.BadZipFile, EOFError, RuntimeError, zlib.error, LZMAError) as error:
            raise ValueError(
                f"{path} cannot be unpacked ({error}). Download it again, or unpack it yourself."
            ) from error
        yield _chosen(folder, path)


def _chosen(folder: Path, given: Path) -> Path:
    names = sorted(file.name for file in folder.iterdir() if file.is_file() and not NOTES.fullmatch(file.name))
    for suffix in (".index", ".tei"):
        names = [name for name in names if content_suffix(name) == suffix] or names
    if len(names) != 1:
        held = ", ".join(names[:5]) or "no dictionary"
        if given.is_dir():
            raise IsADirectoryError(f"{given} is a folder that holds {held}. Name the dictionary's file.")
        raise ValueError(f"{given} holds {held}. Unpack it, and name the dictionary's file.")
    return folder / names[0]


def _extract(path: Path, folder: Path) -> None:
    """Members lose their folders, so none can be written outside `folder`."""
    total = 0
    for number, (member, size, content) in enumerate(_members(path)):
        if (total := total + size) > MAX_BYTES or number >= MAX_MEMBERS:
            raise ValueError(f"{path} holds over {MAX_BYTES:,} bytes or {MAX_MEMBERS:,} files, the limit. Unpack it.")
        name = PurePosixPath(re.sub(r"[\\:]", "/", member)).name
        if content is not None and name and not NOTES.fullmatch(name):
            if (folder / name).exists():
                raise ValueError(f"{path} holds several files named {name}. Unpack it, and name the dictionary's file.")
            with content, open(folder / name, "wb") as file:
                shutil.copyfileobj(content, file)


def _members(path: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    """Each one's name and size, and its content if it is a plain file."""
    if content_suffix(path) == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                yield entry.filename, entry.file_size, None if entry.is_dir() else zipped.open(entry)
        return
    with tarfile.open(path) as archive:
        for member in archive:
            yield member.name, member.size, archive.extractfile(member) if member.isfile() else None
