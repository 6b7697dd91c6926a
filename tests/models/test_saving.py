"""Model files: moved, damaged, inconsistent, and half written."""

import copy
import gzip
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from models.planted import ONE, THEMES, TWO, WORDS, same_model, trained, word

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.common.array_file import write_arrays
from gensim_jointlda.text.sample import sample_texts
from gensim_jointlda.topics.storage import FORMAT_VERSION, KIND


@pytest.fixture(scope="module")
def full():
    """A model with every optional part, as `to_arrays` gives it."""
    lemmas = {
        word("es", theme, rank): [word("es", theme, rank // 2 * 2), word("es", 9, rank)]
        for theme in range(THEMES)
        for rank in range(WORDS)
    }
    model = TWO.model(
        concepts=TWO.concepts | ConceptMap.from_analyses(lemmas, language="es"),
        labels={"en": ["a", None] * 40},
        seed_words={"b": {"en": [word("en", 1, 0)]}},
    )
    model.update_texts({"en": [["new"], ["new"]]}, sweeps=2)
    meta, arrays = model.to_arrays()
    for array in arrays.values():
        array.setflags(write=False)  # As those of a mapped file are.
    return meta, arrays


@pytest.mark.parametrize(
    ("name", "new_name"), [("a", "b"), ("a.model", "b.gz"), ("a.GZ", "b.gz"), ("a.bz2", "é b.bz2")]
)
def test_a_model_is_one_file_that_can_be_moved(name, new_name, tmp_path):
    trained(TWO).save(tmp_path / name)
    assert os.listdir(tmp_path) == [name]
    (tmp_path / "elsewhere").mkdir()
    assert same_model(JointLdaModel.load((tmp_path / name).rename(tmp_path / "elsewhere" / new_name)), trained(TWO))


def test_names_and_options_are_saved_and_documents_can_be_left_out(tmp_path):
    model = TWO.model(dtype=np.float64, per_word_topics=True)
    model.topic_names, model.minimum_probability = ["é", None, "c", "d"], np.float32(0.25)
    model.view("es").save(tmp_path / "model", ignore="documents", separately=[], sep_limit=0)
    view = JointLdaModel.load(tmp_path / "model")
    assert (view.language, view.topic_names, view.minimum_probability) == ("es", model.topic_names, 0.25)
    assert view.per_word_topics and view.dtype == np.float64 and view.model.training_topics("en").shape == (0, THEMES)
    view.update(TWO.corpus["es"])
    assert view.model.training_topics("es").shape == (80, THEMES)


def test_what_cannot_be_left_out(tmp_path):
    with pytest.raises(ValueError, match="needs its words"):
        trained(TWO).save(tmp_path / "model", ignore="id2word")
    with pytest.warns(UserWarning, match="sstats.*no effect"):
        trained(TWO).save(tmp_path / "model", ignore=["sstats"])


def test_a_mapped_model_outlives_its_file(tmp_path):
    trained(TWO).save(tmp_path / "model")
    model = JointLdaModel.load(tmp_path / "model", mmap="r")
    assert isinstance(model.view("es").expElogbeta, np.memmap)
    trained(ONE).save(tmp_path / "model")
    assert same_model(model, trained(TWO))


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
@pytest.mark.parametrize(
    ("action", "failure"), [("SIG_IGN", b"File too large"), ("SIG_DFL", b"")], ids=["full", "killed"]
)
def test_a_full_disk_or_a_kill_leaves_the_previous_model(action, failure, tmp_path):
    trained(TWO).save(tmp_path / "model")
    script = (
        "import resource, signal; from gensim_jointlda import JointLdaModel; model = JointLdaModel.load('model'); "
        f"model.topic_names = list('abcd'); signal.signal(signal.SIGXFSZ, signal.{action}); "
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)); "
        "model.save('model')"
    )
    child = subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True)
    assert failure in child.stderr and (child.returncode == 1 if failure else child.returncode < 0)
    assert same_model(JointLdaModel.load(tmp_path / "model"), trained(TWO))
    assert len(os.listdir(tmp_path)) == (1 if failure else 2)


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_pickle_is_refused_unopened(tmp_path):
    content = pickle.dumps(Trap(tmp_path / "sprung"))
    for name, data in (("model", content), ("model.gz", gzip.compress(content))):
        (tmp_path / name).write_bytes(data)
        with pytest.raises(ValueError, match="not a gensim-jointlda model"):
            JointLdaModel.load(tmp_path / name)
    assert not (tmp_path / "sprung").exists()


def test_a_file_cannot_name_a_module_to_import(tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    meta, arrays = trained(ONE).to_arrays()
    meta["languages"][0]["preparation"] = {"language": "en", "pipeline": "trap"}
    write_arrays(tmp_path / "model", KIND, FORMAT_VERSION, meta, arrays)
    with pytest.raises(ValueError, match="trap"):
        JointLdaModel.load(tmp_path / "model").infer(["some text"])
    assert not (tmp_path / "sprung").exists()


def test_threads_share_a_freshly_loaded_model_on_raw_text():
    texts, path = [document.text for document in sample_texts()["en"]], Path(__file__).parent / "files/version1.model"
    model = JointLdaModel.load(path, mmap="r")
    with ThreadPoolExecutor(8) as pool:
        rows = list(pool.map(lambda text: model.infer([text], "en")[0], texts))
    np.testing.assert_array_equal(rows, JointLdaModel.load(path).infer(texts, "en"))


def test_missing_newer_and_mismatched_files(full, tmp_path):
    with pytest.raises(FileNotFoundError):
        JointLdaModel.load(tmp_path / "model")
    for kind, version, arrays, message in (
        (KIND, FORMAT_VERSION + 1, full[1], "newer.*Upgrade"),
        ("index", 1, full[1], "index, but a model"),
        (KIND, FORMAT_VERSION, trained(ONE).to_arrays()[1], "model is truncated or damaged"),
    ):
        write_arrays(tmp_path / "model", kind, version, full[0], arrays)
        with pytest.raises(ValueError, match=message):
            JointLdaModel.load(tmp_path / "model")


def is_refused(meta, arrays):
    """Otherwise the model must be fit for use."""
    try:
        model = JointLdaModel.from_arrays(meta, arrays)
    except ValueError:
        return True
    model.print_topics(1)
    model.infer([[(number, 1) for number in range(64)]], model.languages[1])
    model.update({model.languages[1]: [[(0, 3), (63, 1)]]}, sweeps=1)
    for language in model.languages:
        mixtures = model.infer([[(number, 1) for number in range(64)]], language)
        assert np.isfinite(mixtures).all() and np.isfinite(model.training_topics(language)).all()
    return False


def with_first(array, value):
    changed = array.copy()
    changed.flat[:1] = value
    return changed


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_inconsistent_arrays_never_reach_a_kernel(full):
    meta, arrays = full
    for name, array in arrays.items():
        changes = [array[:-1], array[None], array.astype(bool), np.zeros_like(array), array[::-1], None]
        if array.size and array.dtype != np.uint8 and not name.startswith("concepts"):
            extremes = [np.nan, np.inf, -1e9, 1e30] if array.dtype.kind == "f" else [-1, np.iinfo(array.dtype).max]
            for value in extremes:
                assert is_refused(meta, arrays | {name: with_first(array, value)}), (name, value)
        for changed in changes:
            is_refused(meta, {key: value for key, value in (arrays | {name: changed}).items() if value is not None})


def places(value, path=()):
    yield path
    if isinstance(value, dict | list | tuple):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield from places(value[key], (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    value = copy.copy(value) if isinstance(value, dict) else list(value)
    value[path[0]] = replaced(value[path[0]], path[1:], new)
    return value


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_an_inconsistent_header_never_reaches_a_kernel(full):
    meta, arrays = full
    assert not is_refused(meta, arrays)
    outcomes = [
        is_refused(replaced(meta, path, new), arrays) for path in places(meta) for new in (None, -1, 1e300, "x", [[]])
    ]
    assert np.mean(outcomes) > 0.75


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_file_of_every_format_version_still_gives_its_answers(version):
    path = Path(__file__).parent / "files" / f"version{version}.model"
    model, answers = JointLdaModel.load(path, mmap="r"), json.loads(path.with_suffix(".json").read_text())
    assert model.topic_names == answers["topic_names"]
    assert [model.show_topic(topic, 1)[0][0] for topic in range(2)] == answers["top_words"]
    for language, texts in answers["queries"].items():
        np.testing.assert_allclose(model.infer(texts, language), answers["mixtures"][language], atol=1e-3)
    model.update_texts(answers["queries"])
    assert model.predict_labels(["A physician", "The players"], "en") == ["health", "sport"]


def test_attributes_that_users_add_are_kept_or_refused(tmp_path):
    model = ONE.model(sweeps=2)
    plain = {"note": "mine", "_sizes": {1: (2.5, None), "a": [{True}]}, "rate": np.float32(0.5)}
    vars(model).update(plain, table=np.arange(6).reshape(2, 3), nested=[np.array(["é", "b"])])
    model.save(tmp_path / "model")
    loaded = JointLdaModel.load(tmp_path / "model")
    assert {name: repr(getattr(loaded, name)) for name in plain} == {name: repr(plain[name]) for name in plain}
    assert loaded.table.tolist() == [[0, 1, 2], [3, 4, 5]] and loaded.nested[0].tolist() == ["é", "b"]
    model.other = [object()]
    with pytest.raises(ValueError, match="'other' holds.*object.*ignore="):
        model.save(tmp_path / "model")
    model.save(tmp_path / "model", ignore="other")
    assert not hasattr(JointLdaModel.load(tmp_path / "model"), "other")
