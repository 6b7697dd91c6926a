import pytest

from gensim_jointlda import ConceptMap


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Write text to a file of this name in a new folder."""

    def write(text, name="words.txt"):
        path = tmp_path_factory.mktemp("dictionary") / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture(scope="session")
def read(write):
    return lambda text, languages=("en", "es"), name="words.txt": ConceptMap.from_file(write(text, name), languages)
