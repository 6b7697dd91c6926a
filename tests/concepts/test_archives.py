import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda import ConceptMap
from gensim_jointlda.concepts.formats import archives

EN_ES = ("en", "es")
PAIRS = b"house\tcasa\ndog\tperro\n"
EXPECTED = [("dog", "perro"), ("house", "casa")]


def pack(path, files):
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(path, "w:xz" if path.suffix == ".xz" else "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


@pytest.mark.parametrize("name", ["words.zip", "Words.ZIP", "words.tar.xz", "words.tar.gz", "words.tgz"])
def test_the_dictionary_is_found_among_the_notes(tmp_path, name):
    files = {"a/README.md": b"About it", "a/COPYING": b"GPL", "__MACOSX/._words.txt": b"\0", "a/words.txt": PAIRS}
    assert ConceptMap.from_file(pack(tmp_path / name, files), EN_ES).pairs(*EN_ES) == EXPECTED


def test_a_dictd_database_names_its_languages(tmp_path):
    files = {"eng-spa/eng-spa.index": b"house\tA\tL\n", "eng-spa/eng-spa.dict": b"house\ncasa\n", "eng-spa/x.css": b"p"}
    assert ConceptMap.from_file(pack(tmp_path / "download.tar.xz", files)).pairs(*EN_ES) == [("house", "casa")]


@given(st.lists(st.sampled_from(["..", "", ".", "a", "C:", "\\"]), max_size=4), st.sampled_from(["a.zip", "a.tgz"]))
def test_nothing_is_written_outside_the_temporary_folder(tmp_path_factory, folders, name):
    path = pack(tmp_path_factory.mktemp("archive") / name, {"/".join([*folders, "words.txt"]): PAIRS})
    with archives.unpacked(path) as file:
        assert file.parent.name == name and file.read_bytes() == PAIRS
    assert not file.exists()


def test_what_is_unclear_damaged_or_too_large_is_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="holds a.txt, b.txt. Unpack it"):
        ConceptMap.from_file(pack(tmp_path / "two.zip", {"a.txt": PAIRS, "b.txt": PAIRS}), EN_ES)
    for name in ("cut.zip", "cut.tar.xz", "cut.tgz"):
        path = pack(tmp_path / name, {"a.txt": PAIRS})
        path.write_bytes(path.read_bytes()[:60])
        with pytest.raises(ValueError, match="cannot be unpacked"):
            ConceptMap.from_file(path, EN_ES)
    monkeypatch.setattr(archives, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="the limit"):
        ConceptMap.from_file(pack(tmp_path / "large.zip", {"a.txt": PAIRS}), EN_ES)


def test_an_unpacked_folder_is_read_too(tmp_path):
    (tmp_path / "README").write_text("About it")
    (tmp_path / "words.txt").write_bytes(PAIRS)
    assert ConceptMap.from_file(tmp_path, EN_ES).pairs(*EN_ES) == EXPECTED
