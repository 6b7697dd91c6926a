"""Files to bytes and to lines of text, streamed."""

import bz2
import codecs
import io
import lzma
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import chardet
from isal import igzip, isal_zlib

from .atomic import FilePath

BLOCK_BYTES = 1 << 17
MAX_LINE_CHARACTERS = 1 << 26
MAX_WHOLE_FILE_BYTES = 1 << 30
COMPRESSIONS = {".gz": ".gz", ".dz": ".gz", ".bz2": ".bz2", ".xz": ".xz"}
OPENERS: dict[str | None, Callable[..., IO[bytes]]] = {
    ".gz": igzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    None: open,
}
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
SAMPLE_BYTES = 1 << 15
LOOKAHEAD_CHUNKS = 64
# On samples of 18 languages, a third of the guesses this close to another reading were wrong, and 1 in 300 others.
TIE = 0.999
CLEARLY_UTF8 = 64  # This many characters beyond ASCII are not valid UTF-8 by chance.
ASCII_RUN = re.compile(rb"(?<![\x01-\x7f])([\x01-\x7f]{24})[\x01-\x7f]+([\x01-\x7f]{24})")


def content_suffix(path: FilePath) -> str:
    """The suffix in lower case, under any compression: ".csv" for "Words.CSV.gz"."""
    name = Path(Path(path).name.lower())
    return (name.with_suffix("") if name.suffix in COMPRESSIONS else name).suffix


def content_stem(path: FilePath) -> str:
    """The name without its suffix and compression: "Words" for "Words.CSV.gz"."""
    name = Path(path).name
    return name[: name.lower().rfind(content_suffix(path))]


def read_chunks(path: FilePath, max_bytes: int | None = None) -> Iterator[bytes]:
    """The decompressed bytes of a local file, in chunks."""
    size = 0
    with OPENERS[COMPRESSIONS.get(Path(path).suffix.lower())](Path(path).absolute(), "rb") as stream:
        try:
            while chunk := stream.read(BLOCK_BYTES):
                size += len(chunk)
                if max_bytes is not None and size > max_bytes:
                    raise ValueError(f"{path} holds more than {max_bytes:,} bytes, which is the limit. Split it.")
                yield chunk
        except (EOFError, OSError, isal_zlib.error, lzma.LZMAError) as error:  # type: ignore[misc]
            raise ValueError(f"{path} is truncated or damaged ({error}). Download or copy it again.") from error


def read_whole(path: FilePath, max_bytes: int | None = None) -> bytes:
    """The bytes of a file that cannot be streamed."""
    return b"".join(read_chunks(path, max_bytes or MAX_WHOLE_FILE_BYTES))


def read_blocks(path: FilePath, max_bytes: int | None = None, encoding: str | None = None) -> Iterator[str]:
    """The text of a file in blocks of whole lines, each line ending in "\\n" whatever the file used."""
    unfinished = ""
    for text in decode(read_chunks(path, max_bytes), path, encoding):
        lines, newline, rest = text.rpartition("\n")
        if newline:
            yield unfinished + lines + newline
            unfinished = ""
        unfinished += rest
        if len(unfinished) > MAX_LINE_CHARACTERS:
            raise ValueError(f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters, the limit. Split it.")
    if unfinished:
        yield unfinished + "\n"


def read_lines(path: FilePath, max_bytes: int | None = None, encoding: str | None = None) -> Iterator[str]:
    """The lines of a text file, without their endings."""
    return chain.from_iterable(block[:-1].split("\n") for block in read_blocks(path, max_bytes, encoding))


def decode(chunks: Iterable[bytes], path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """The text of the bytes of `path`, with "\\n" for every line ending.

    `encoding` is that of files that are not plainly Unicode, so one option can serve several files.
    """
    check_encoding(encoding)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in _characters(iter(chunks), path, encoding):
        yield newlines.decode(text) if "\r" in text or newlines.getstate()[1] else text
    yield newlines.decode("", final=True)


def _characters(chunks: Iterator[bytes], path: FilePath, encoding: str | None) -> Iterator[str]:
    for chunk in chunks:
        if chunk.isascii() and b"\0" not in chunk and b"\x1b$" not in chunk:  # The last opens ISO 2022's Japanese.
            yield chunk.decode()
            continue
        good, bad = _as_utf8(chunk)
        if good >= CLEARLY_UTF8 and not bad and b"\0" not in chunk:
            ahead, encoding = [chunk], "utf-8"
        else:
            ahead, sample = _sample(chunk, chunks)
            encoding = _encoding_of(sample, path, encoding)
        try:
            for text in codecs.iterdecode(chain(ahead, chunks), encoding):
                # Files that were joined keep a byte order mark each. A search is far quicker than a replacement.
                yield text.replace("\ufeff", "") if "\ufeff" in text else text
        except UnicodeError as error:
            near = ahead[0][:40]  # UTF-16 without its byte order mark fails with no place.
            if isinstance(error, UnicodeDecodeError):
                near = error.object[max(error.start - 20, 0) : error.end + 20]
            raise ValueError(
                f"{path} is not valid {encoding} near {near!r}. Correct that place, or name the file's encoding with "
                "--encoding (encoding=)."
            ) from error


def check_encoding(encoding: str | None) -> None:
    """Raise unless `encoding` is None or the name of a text encoding."""
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except (LookupError, TypeError) as error:
        raise ValueError(f"{encoding!r} is not an encoding. Give a name such as utf-8, cp1254 or euc-jp.") from error


def _sample(first: bytes, chunks: Iterator[bytes]) -> tuple[list[bytes], bytes]:
    """The chunks that it takes to tell the encoding, and the bytes of them that tell it."""
    ahead, sample = [], b""
    for part in chain([first], islice(chunks, LOOKAHEAD_CHUNKS)):
        ahead.append(part)
        # Long runs of ASCII say nothing of the encoding, but the start of a file may declare it.
        sample += part if b"\0" in first else part[:1024] + ASCII_RUN.sub(rb"\1\2", part[1024:])
        if len(sample) >= SAMPLE_BYTES:
            break
    return ahead, sample


def _as_utf8(sample: bytes) -> tuple[int, int]:
    """How many characters beyond ASCII are valid UTF-8, and how many are not."""
    text = codecs.utf_8_decode(sample, "replace")[0]
    bad = text.count("\ufffd") - sample.count("\ufffd".encode()) if "\ufffd" in text else 0
    return len(text) - len(text.encode("ascii", "ignore")) - bad, bad


def _encoding_of(sample: bytes, path: FilePath, given: str | None) -> str:
    good, bad = _as_utf8(sample)
    # chardet takes UTF-8 with one bad line for some code page, and would garble all the other lines.
    if good and bad <= (0 if given else good) and b"\0" not in sample:
        return "utf-8"
    if given and not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return given
    guesses = chardet.detect_all(sample, ignore_threshold=True, prefer_superset=True, max_bytes=len(sample))
    best, *tied = (guess["encoding"] for guess in guesses if guess["confidence"] >= TIE * guesses[0]["confidence"])
    if best is None:
        raise ValueError(f"{path} is not a text file. Unpack it if it is an archive, or name its --encoding.")
    letters = _letters(sample, best)
    for rival in filter(None, tied):
        if (own := _letters(sample, rival)) != letters and len(own) >= len(letters):
            raise ValueError(
                f"{path} is not UTF-8, and may be in {best} or in {rival}, which give different letters. Name its "
                f"encoding, as in --encoding {best} (encoding=), or save it as UTF-8."
            )
    return best


def _letters(sample: bytes, encoding: str) -> list[str]:
    return list(filter(str.isalpha, sample.decode(encoding, "ignore")))
