import gzip
import os

import pytest

from gensim_jointlda.common.atomic import atomic_open, check_writable

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and file modes")


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_the_previous_file_and_no_other(failure, tmp_path):
    (tmp_path / "file").write_text("before")
    with pytest.raises(failure), atomic_open(tmp_path / "file", "w") as stream:
        stream.write("after")
        stream.flush()
        raise failure
    assert os.listdir(tmp_path) == ["file"] and (tmp_path / "file").read_text() == "before"


@posix
def test_links_and_modes_survive_and_the_given_name_chooses_compression(tmp_path):
    target, link = tmp_path / "version 1", tmp_path / "latest.gz"
    target.touch(0o600)
    link.symlink_to(target)
    with atomic_open(link) as stream:
        stream.write(b"new")
    assert link.is_symlink() and gzip.decompress(target.read_bytes()) == b"new"
    assert target.stat().st_mode & 0o777 == 0o600


@posix
def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with atomic_open(tmp_path / "pipe") as stream:
            stream.write(b"through")
        assert reader.read() == b"through" and (tmp_path / "pipe").is_fifo()


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(IsADirectoryError, match="is a folder"):
        check_writable(tmp_path)
    with pytest.raises(FileNotFoundError, match="absent does not exist"):
        check_writable(tmp_path / "absent" / "file")
