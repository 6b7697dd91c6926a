"""Odd corpora and arguments give the right result or a clear error."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.matutils import corpus2csc
from hypothesis import given
from hypothesis import strategies as st
from models.planted import ONE, TWO, real_pcoa, same_model
from numpy.testing import assert_allclose

from gensim_jointlda import ConceptMap, JointLdaModel

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SIZE = 10
ORDINARY = [[(word, 1 + (word + document) % 3) for word in range(document % 2, SIZE, 2)] for document in range(12)]
KINDS = [(1, "joint"), (1, "paper"), (2, "joint"), (2, "paper"), (2, "muto"), (3, "joint"), (3, "paper")]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=str)


def train(kind, bows, size=SIZE, **options):
    """Every language has `bows`, and its words are translated one to one."""
    languages = ("en", "es", "de")[: kind[0]]
    id2word = {language: {word: f"{language}{word}" for word in range(size)} for language in languages}
    synsets = [(f"en{word}", f"{other}{word}", other) for other in languages[1:] for word in range(size)]
    maps = [ConceptMap([row[:2] for row in synsets if row[2] == other], ("en", other)) for other in languages[1:]]
    defaults = {"num_topics": 3, "sweeps": 45, "random_state": 0, "method": kind[1], "workers": 1}
    concepts = maps[0].merge(*maps[1:]) if maps else None
    return JointLdaModel(dict.fromkeys(languages, bows), id2word=id2word, concepts=concepts, **defaults | options)


def check(model, bows):
    model = JointLdaModel.from_arrays(*model.to_arrays())
    assert model.print_topics() and np.isfinite(model.history).all()
    for language in model.languages:
        view = model.view(language)
        assert model.training_lengths(language).tolist() == [sum(count for _, count in bow) for bow in bows]
        for table in (view.get_topics(), model.training_topics(language), model.infer(bows, language)):
            assert table.min() > 0
            assert_allclose(table.sum(axis=1), 1, rtol=1e-3)
        assert -np.inf < view.log_perplexity(bows) < 1e-3
        if np.count_nonzero(model.word_counts(language)) > 1:
            assert np.isfinite([score for _, score in view.top_topics(bows)]).all()


ONE_WORD = [[(word % SIZE, 1)] for word in range(40)]
ODD = {
    "empty documents": ([[], *ORDINARY[:6], [], [], *ORDINARY[6:], []], {}),
    "one-word documents": (ONE_WORD, {}),
    "priors learned from one-word documents": (ONE_WORD, {"alpha": "auto", "eta": "auto"}),
    "one token": ([[(3, 1)]], {"sweeps": None}),
    "a vocabulary of one word": ([[(0, 5)], [(0, 2)]], {"size": 1}),
    "one topic": (ORDINARY, {"num_topics": 1, "alpha": "auto", "eta": "auto"}),
    "more topics than words": (ORDINARY, {"num_topics": 300}),
    "one sweep": (ORDINARY, {"sweeps": 1}),
    "tiny priors": (ORDINARY, {"alpha": 1e-30, "eta": 1e-30}),
    "huge priors": (ORDINARY, {"alpha": 1e8, "eta": 1e8}),
}


@every_kind
@pytest.mark.parametrize(("bows", "options"), ODD.values(), ids=ODD)
def test_odd_corpora_give_distributions(kind, bows, options):
    check(train(kind, bows, **options), bows)


@pytest.mark.parametrize("kind", [(1, "joint"), (2, "joint"), (2, "paper"), (2, "muto")], ids=str)
def test_a_document_of_a_million_tokens(kind):
    bows = [[(0, 700_000), (1, 299_999), (2, 1)], *ORDINARY]
    model = train(kind, bows, sweeps=3)
    check(model, bows)
    assert_allclose(model.topic_token_counts().sum(axis=0), model.word_counts("en").sum(), rtol=1e-5)
    assert_allclose(model.training_topics("en")[0] @ model.view("en").get_topics()[:, :2], [0.7, 0.3], atol=0.01)


@every_kind
def test_one_topic_is_the_word_frequencies(kind):
    model = train(kind, ORDINARY, num_topics=1, eta=1e-4)
    assert_allclose(
        model.view("en").get_topics()[0], model.word_counts("en") / model.word_counts("en").sum(), rtol=0.02
    )


@every_kind
def test_empty_documents_keep_their_rows(kind):
    bows = [[], ORDINARY[0], [], ORDINARY[1], []]
    model = train(kind, bows)
    alphas = {language: model.view(language).alpha for language in model.languages}
    for mixtures, alpha in (
        (model.training_topics("en"), sum(alphas.values())),
        (model.infer(bows, "en"), alphas["en"]),
    ):
        assert np.isclose(mixtures, alpha / alpha.sum()).all(axis=1).tolist() == [True, False, True, False, True]
    assert model.infer([], "en").shape == model.view("en").inference([])[0].shape == (0, 3)


@every_kind
@pytest.mark.parametrize(
    ("bows", "message"),
    [
        ([], "no tokens"),
        ([[], [(1, 0)]], "no tokens"),
        ([[(0, 1)], [(SIZE, 1)]], "Document 1 .*filter_extremes"),
        ([[(-1, 1)]], "word id -1"),
        ([[(0.5, 1)]], "word id 0.5"),
        ([[(0, -1)]], "count -1"),
        ([[(0, np.nan)]], "count nan"),
        ([[(0, 2**30)]] * 3, "more than 2,147,483,647 tokens"),
        ([["raw", "tokens"]], "doc2bow"),
        (["raw text"], "doc2bow"),
        (7, "doc2bow"),
    ],
)
def test_bad_corpora_are_refused(kind, bows, message):
    with pytest.raises(ValueError, match=message):
        train(kind, bows)


def test_one_empty_language_is_named():
    with pytest.raises(ValueError, match="of es has no tokens"):
        TWO.model(corpus=TWO.corpus | {"es": iter([])})


@given(
    st.sampled_from(KINDS),
    st.lists(st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(0, 40)), max_size=6), max_size=8),
    st.integers(1, 40),
    st.sampled_from([None, "auto"]),
)
def test_any_corpus_gives_distributions(kind, bows, topics, prior):
    bows = [*bows, [(0, 1)]]
    check(train(kind, bows, num_topics=topics, alpha=prior, eta=prior), bows)


@pytest.mark.parametrize(
    ("name", "values"),
    {
        "num_topics": [0, -1, 2.5, "10", True, 40_000],
        "sweeps": [0, np.nan, np.inf, "many"],
        "passes": [-1, None],
        "workers": [0, 1.5],
        "alpha": [0, -1, np.nan, np.inf, "best", [1, 2], ["a"] * 4, {"en": 1}],
        "eta": [0, -1, np.nan, "asymmetric", {"en": [1, 2]}, np.ones(64), [[1], [1, 2]]],
        "grow": ["no", None],
        "method": ["gibbs", None],
        "random_state": [-1],
        "iterations": [-1, None],
        "minimum_probability": [None, np.nan, "0"],
        "gamma_threshold": [-1],
        "topics_per_label": [0, 2],
        "concepts": ["en-es.txt", [("a", "b")]],
        "callbacks": [print, [print]],
        "id2word": [None, {"en": TWO.id2word["en"]}, TWO.id2word["en"], {"en": ["a"], "es": ["b"]}, {"word": 0}],
        "corpus": [{}, TWO.corpus["en"], {0: []}],
        "labels": [True, ["a"] * 80, {"en": "a" * 80}, {"en": ["a"]}, {"en": [None] * 80}],
        "links": [True, {"en": [1]}],
        "seed_words": [["word"]],
    }.items(),
)
def test_a_bad_argument_is_named(name, values):
    for value in values:
        with pytest.raises(ValueError, match=name):
            TWO.model(**{name: value})


def test_an_unknown_argument_is_refused():
    with pytest.raises(TypeError, match="n_topics"):
        ONE.model(n_topics=3)


@pytest.mark.parametrize(
    "options",
    [{"passes": 100}, {"chunksize": 10}, {"links": {"en": range(80), "es": range(80, 160)}}],
    ids=lambda o: next(iter(o)),
)
def test_an_option_without_effect_says_so_once(options):
    with pytest.warns(UserWarning, match=f"{next(iter(options))}.*no effect") as caught:
        TWO.model(**options)
    assert len(caught) == 1 and caught[0].filename.endswith("planted.py")


def test_muto_needs_two_languages():
    with pytest.raises(ValueError, match="two languages"):
        ONE.model(method="muto")


def test_an_untrained_model_answers_with_its_priors(tmp_path):
    TWO.model(corpus=None).save(tmp_path / "model")
    model = JointLdaModel.load(tmp_path / "model")
    assert_allclose(model.view("es").get_topics(), 1 / 64)
    assert_allclose(model.infer(TWO.texts["es"], "es"), 1 / 4)
    assert model.print_topics() and model.perplexity(TWO.corpus) == pytest.approx(64)


def test_a_matrix_is_read_the_right_way_round_or_refused():
    matrix, words = corpus2csc(ONE.corpus["en"], dtype=int), ONE.id2word["en"]
    for corpus in (matrix, matrix.T, matrix.tocsr(), matrix.T.tocsc()):
        assert same_model(ONE.model(corpus={"en": corpus}, sweeps=2), ONE.model(sweeps=2))
    for corpus, id2word in ((matrix, None), (matrix[:, : len(words)], words), (matrix[:, :9].tocsr(), words)):
        with pytest.raises(ValueError, match="rows or its columns.*Sparse2Corpus"):
            JointLdaModel(corpus, 2, id2word)


def test_threads_that_update_one_model_lose_no_documents():
    model, texts = ONE.model(sweeps=2), ONE.texts["en"]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda part: model.update_texts(part, sweeps=300), [texts[:40], texts[40:70]]))
    assert len(model.training_lengths()) == 80 + 70


def test_pyldavis_writes_a_model_with_more_topics_than_tokens():
    prepare = pytest.importorskip("pyLDAvis.gensim_models").prepare
    words = Dictionary([["rain", "wind", "cloud"]])
    corpus = [words.doc2bow(["rain", "wind", "cloud"])] * 6
    prepared = prepare(
        JointLdaModel(corpus, 30, words, workers=1, random_state=0), corpus, words, n_jobs=1, mds=real_pcoa
    )
    assert len(json.loads(prepared.to_json())["mdsDat"]["x"]) == 30
