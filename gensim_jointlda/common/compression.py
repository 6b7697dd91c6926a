"""Opens local files whose names tell how they are compressed."""

from pathlib import Path
from typing import IO, Any

SUFFIXES = (".bz2", ".gz", ".lz4", ".xz", ".zst")


def open_file(path: Path, mode: str, **options: Any) -> IO[Any]:
    """Open a file, compressed as its suffix says."""
    if path.suffix.lower() not in SUFFIXES:
        return open(path, mode, **options)
    import smart_open  # It takes longer to import than a small command takes to run.

    return smart_open.open(path.absolute(), mode, **options)
