import gzip
import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from gensim_jointlda.common import array_file
from gensim_jointlda.common.array_file import MAGIC, PREFIX, read_arrays, write_arrays
from gensim_jointlda.common.stored import Stored, flattened

NUMBERS = arrays.arrays(
    st.sampled_from(["?", "u1", "i4", "i8", "f4", "f8"]), arrays.array_shapes(min_dims=0, min_side=0)
)
WAYS = [("file", None), ("file", "r"), ("file", "c"), ("file.gz", None), ("file.bz2", None), ("file.xz", None)]


def forged(body=b"", **header):
    """A file whose checksums are right."""
    text = json.dumps({"kind": "thing", "version": 1, "size": len(body), "meta": {}, "arrays": {}} | header).encode()
    return PREFIX.pack(MAGIC, len(text), zlib.crc32(text)) + text + body


@given(
    st.dictionaries(st.text(), NUMBERS, max_size=4), st.dictionaries(st.text(), st.integers()), st.sampled_from(WAYS)
)
def test_what_is_written_is_read_back_aligned(tmp_path_factory, tables, meta, way):
    path = tmp_path_factory.mktemp("arrays") / way[0]
    write_arrays(path, "thing", 1, meta, {name: table.T for name, table in tables.items()})
    read_meta, read = read_arrays(path, "thing", 2, way[1])
    assert read_meta == meta and list(read) == list(tables)
    for name, table in tables.items():
        np.testing.assert_array_equal(np.asarray(read[name]), table.T, strict=True)
        assert not table.size or read[name].ctypes.data % 64 == 0


@given(st.lists(st.text(st.characters())))
def test_strings_round_trip(strings):
    assert Stored(flattened({"list": strings})).items("list") == strings


@pytest.mark.parametrize("content", [b"{}", b"\xff", b"[" * 100_000])
def test_other_bytes_are_not_strings(content):
    with pytest.raises(ValueError):
        Stored({"list": np.frombuffer(content, np.uint8)}).items("list")


@pytest.mark.parametrize(("name", "mmap"), WAYS)
def test_every_truncation_and_changed_byte_is_noticed(name, mmap, tmp_path):
    path, table = tmp_path / name, np.arange(16, dtype=np.int32)
    write_arrays(path, "thing", 1, {"a": 1}, {"table": table})
    content = path.read_bytes()
    for size in range(len(content)):
        path.write_bytes(content[:size])
        with pytest.raises(ValueError, match="damaged|not a gensim-jointlda"):
            read_arrays(path, "thing", 1, mmap)
    for at in range(len(content)):
        path.write_bytes(content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :])
        try:
            meta, read = read_arrays(path, "thing", 1, mmap)
        except ValueError:
            continue
        # A compressor's header has bytes that mean nothing, such as a date.
        assert path.suffix and meta == {"a": 1} and read["table"].tolist() == table.tolist()


@pytest.mark.parametrize(
    "entry",
    [
        {"dtype": "O"},
        {"dtype": "<U2"},
        {"dtype": ">f8"},
        {"shape": [9]},
        {"shape": [-1]},
        {"shape": [10**30]},
        {"offset": -64},
        {"offset": 64},
        {"offset": "0"},
        {"more": 1},
    ],
)
def test_an_index_that_does_not_fit_is_refused(entry, tmp_path):
    right = {"dtype": "<f8", "shape": [8], "offset": 0, "crc32": zlib.crc32(bytes(64))}
    (tmp_path / "file").write_bytes(forged(bytes(64), arrays={"a": right}))
    assert read_arrays(tmp_path / "file", "thing", 1)[1]["a"].tolist() == [0] * 8
    (tmp_path / "file").write_bytes(forged(bytes(64), arrays={"a": right | entry}))
    with pytest.raises(ValueError, match="damaged"):
        read_arrays(tmp_path / "file", "thing", 1)


@pytest.mark.parametrize(
    "header", [{"version": "1"}, {"size": None}, {"size": -5}, {"size": 10**30}, {"meta": []}, {"arrays": 1}]
)
def test_a_header_of_the_wrong_shape_is_refused(header, tmp_path):
    for name, content in (("file", forged(**header)), ("file.gz", gzip.compress(forged(**header)))):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(ValueError, match="damaged|limit"):
            read_arrays(tmp_path / name, "thing", 1)


def test_decompression_stops_at_the_declared_size_and_at_the_limits(tmp_path):
    path, terabyte = tmp_path / "file.gz", 1 << 40
    for start, message in (
        (forged(size=64), "does not hold 64 bytes"),
        (forged(size=array_file.MOST_DECOMPRESSED_BYTES + 1), "limit for a compressed file"),
        (PREFIX.pack(MAGIC, terabyte, 0), "header is longer"),
    ):
        # Reading on to the end would meet bytes that are not gzip, and give another message.
        path.write_bytes(gzip.compress(start + bytes(1 << 20)) + b"not gzip")
        with pytest.raises(ValueError, match=message):
            read_arrays(path, "thing", 1)


def test_mmap_is_for_plain_files_and_never_writes(tmp_path):
    write_arrays(tmp_path / "file.gz", "thing", 1, {}, {})
    with pytest.raises(OSError, match="compressed"):
        read_arrays(tmp_path / "file.gz", "thing", 1, "r")
    with pytest.raises(ValueError, match="mmap"):
        read_arrays(tmp_path / "file.gz", "thing", 1, "w+")
