"""A model in the place of gensim's LdaModel."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from gensim.corpora import Dictionary, HashDictionary, MmCorpus
from gensim.matutils import Sparse2Corpus, corpus2csc
from gensim.models import CoherenceModel, LdaModel, LdaMulticore, TfidfModel
from gensim.models.callbacks import CoherenceMetric, ConvergenceMetric, DiffMetric, PerplexityMetric
from gensim.similarities import MatrixSimilarity
from models.planted import ONE, THEMES, TWO, real_pcoa, same_model, trained, word
from numpy.testing import assert_allclose, assert_array_equal

from gensim_jointlda import JointLdaModel

BOWS, WORDS = ONE.corpus["en"], ONE.id2word["en"]
VARIATIONAL_STEPS = {"clear", "do_estep", "do_mstep", "init_dir_prior", "sync_state", "update_alpha", "update_eta"}
VARIATIONAL_SETTINGS = {"chunksize", "decay", "dispatcher", "eval_every", "offset", "update_every"}


def plain(corpus=BOWS, **options):
    return JointLdaModel(corpus, **{"num_topics": THEMES, "id2word": WORDS, "sweeps": 30, "random_state": 0} | options)


@pytest.mark.parametrize("make", [plain, lambda: TWO.model().view("en")], ids=["model", "view"])
def test_every_public_name_of_ldamodel_works_or_says_why_not(make, tmp_path):
    ours, theirs, path = make(), LdaModel(BOWS, THEMES, WORDS), str(tmp_path / "model")
    arguments = {
        **dict.fromkeys(("bound", "inference", "log_perplexity", "top_topics", "update"), (BOWS,)),
        **dict.fromkeys(("get_term_topics", "get_topic_terms", "print_topic", "show_topic"), (1,)),
        **dict.fromkeys(("get_topics", "print_topics", "show_topics"), ()),
        "add_lifecycle_event": ("seen",),
        "diff": (theirs,),
        "get_document_topics": (BOWS[0],),
    }
    names = {name for name in dir(theirs) if not name.startswith("_")}
    assert names >= VARIATIONAL_STEPS | VARIATIONAL_SETTINGS | arguments.keys()
    for name in sorted(names - {"load", "save"}):
        if name in VARIATIONAL_STEPS | VARIATIONAL_SETTINGS:
            with pytest.raises(NotImplementedError if name in VARIATIONAL_STEPS else AttributeError, match="Gibbs"):
                getattr(ours, name)()
            continue
        got, expected = getattr(ours, name), getattr(theirs, name)
        if callable(expected):
            got, expected = got(*arguments[name]), expected(*arguments[name])
        assert isinstance(got, type(expected)) or isinstance(got, float) and isinstance(expected, np.floating), name
        assert getattr(got, "shape", ()) == getattr(expected, "shape", ()), name
    ours.save(path)
    assert type(type(ours).load(path)) is type(ours)


def test_several_languages_have_no_default_one():
    model = trained(TWO)
    for call in (
        model.get_topics,
        model.to_gensim,
        lambda: model[BOWS[0]],
        lambda: model[BOWS],
        lambda: model.bound(BOWS),
    ):
        with pytest.raises(ValueError, match=r"view\("):
            call()
    for name in ("id2word", "state"):
        assert not hasattr(model, name)
        with pytest.raises(ValueError, match=r"view\("):
            getattr(model, name)
    with pytest.raises(ValueError, match="no language 'fr'"):
        model.view("fr")
    assert model.view("Spanish").language == "es"
    assert f"{word('en', 0, 0)}|{word('es', 0, 0)}" in str(model.print_topics())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("empty", [False, True])
def test_pyldavis_reads_a_view(empty):
    gensim_models = pytest.importorskip("pyLDAvis.gensim_models")
    model = TWO.model(num_topics=8, alpha=[1, 1, 1, 1, 1e-6, 1e-6, 1e-6, 1e-6]) if empty else trained(TWO)
    assert (model.topic_sizes() == 0).sum() == 4 * empty
    page = gensim_models.prepare(
        model.view("es"),
        TWO.corpus["es"],
        TWO.id2word["es"],
        sort_topics=False,
        start_index=0,
        n_jobs=1,
        lambda_step=0.5,
        mds=real_pcoa,
    )
    assert np.isfinite(page.topic_coordinates[["x", "y"]].to_numpy(float)).all() and page.to_json()
    assert_allclose(page.topic_coordinates["Freq"] / 100, model.topic_sizes(), atol=0.03)


@pytest.mark.parametrize("measure", ["c_v", "c_npmi"])
def test_coherence_model_reads_a_view(measure):
    model, texts = trained(TWO), TWO.texts["es"]
    theirs = CoherenceModel(model.view("es"), texts=texts, coherence=measure, topn=8, processes=1).get_coherence()
    assert model.coherence({"es": texts}, measure, topn=8)["es"].value == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("measure", ["c_v", "c_npmi", "c_uci", "u_mass"])
def test_coherence_is_never_nan_when_the_texts_lack_a_top_word(measure):
    texts = [[token for token in text if token != word("es", 0, 0)] for text in TWO.texts["es"]]
    coherence = trained(TWO).coherence({"es": texts}, measure, topn=5)["es"]
    assert coherence.left_out == 1 and np.isfinite([coherence.value, *coherence.per_topic]).all()


def test_a_minimum_probability_of_zero_lists_every_topic():
    model = plain(alpha=1e-8, minimum_probability=0)
    assert [topic for topic, _ in model[[(0, 10**6)]]] == list(range(THEMES))
    assert len(model.get_term_topics(0)) == THEMES


def test_gensims_other_tools_take_the_transformed_corpus(tmp_path):
    model, path = trained(ONE), str(tmp_path / "topics.mm")
    topics = model[[[], *BOWS]]
    MmCorpus.serialize(path, topics)
    assert len(topics) == len(MmCorpus(path)) == len(BOWS) + 1
    assert topics[3] == model[BOWS[2]] and list(topics[1:3]) == list(model[BOWS[:2]])
    nearest = MatrixSimilarity(model[BOWS], num_features=THEMES)[model[BOWS[1]]].argsort()[-10:]
    assert set(nearest % THEMES) == {1}
    assert list(model[iter(BOWS)]) == list(model._apply(BOWS)) == list(model[BOWS])


def test_options_of_one_call_do_not_stay_on_the_model():
    model = plain()
    list(model.get_document_topics(BOWS, minimum_probability=0.9, per_word_topics=True))
    assert (model.minimum_probability, model.per_word_topics) == (0.01, False)


def test_to_gensim_loads_and_trains_without_this_package(tmp_path):
    view = trained(TWO).view("en")
    view.to_gensim().save(str(tmp_path / "plain"))
    script = (
        "import sys; sys.modules['gensim_jointlda'] = None; from gensim.models import LdaModel; "
        f"model = LdaModel.load(sys.argv[1]); print(model.show_topic(2)[0][0]); model.update({BOWS[:3]})"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "plain"], text=True)
    assert printed.strip() == view.show_topic(2)[0][0]


@pytest.mark.parametrize("peer", [LdaModel, LdaMulticore])
def test_every_argument_of_gensim_can_be_pasted(peer):
    from inspect import Parameter, signature

    def defaults(function):
        return {
            name: p.default for name, p in signature(function).parameters.items() if p.default is not Parameter.empty
        }

    with pytest.warns(UserWarning, match="chunksize.*decay.*no effect"):
        model = plain(**defaults(peer) | {"corpus": BOWS, "id2word": WORDS, "num_topics": THEMES, "random_state": 0})
    assert_array_equal(model.get_topics(), plain().get_topics())
    with pytest.warns(UserWarning, match="no effect"):
        model.update(BOWS, **defaults(peer.update))
    assert model.num_updates == 2 * len(BOWS)


def test_passes_is_a_minimum_and_sweeps_is_exact():
    assert plain(sweeps=7).history[-1][0] == 7
    assert plain(sweeps=None, passes=2).history[-1][0] > 60
    assert plain(BOWS[:4], sweeps=None, passes=2100).history[-1][0] == 2100


@pytest.mark.parametrize(
    "corpus",
    [
        lambda: (bow for bow in BOWS),
        lambda: (iter(bow) for bow in BOWS),
        lambda: [[(np.int64(number), float(count)) for number, count in bow] for bow in BOWS],
        lambda: [np.array(bow) for bow in BOWS],
        lambda: [[*bow, (0, 0)] for bow in BOWS],
        lambda: [[(number, 1) for number, count in bow for _ in range(count)][::-1] for bow in BOWS],
        lambda: Sparse2Corpus(corpus2csc(BOWS)),
        lambda: corpus2csc(BOWS).T,
    ],
)
def test_every_spelling_of_a_corpus_gives_the_same_model(corpus):
    model = plain(corpus())
    assert same_model(model, plain())
    assert_allclose(model.inference(corpus())[0], model.inference(BOWS)[0], atol=0.02)


@pytest.mark.parametrize("id2word", [dict(WORDS), {np.int64(number): text for number, text in WORDS.items()}])
def test_id2word_may_be_any_mapping(id2word):
    assert plain(id2word=id2word).print_topics() == plain().print_topics()


def test_id2word_may_be_missing_or_hashed():
    assert_array_equal(plain(id2word=None).get_topics(), plain().get_topics())
    hashed = HashDictionary(ONE.texts["en"], id_range=500)
    model = plain(list(map(hashed.doc2bow, ONE.texts["en"])), id2word=hashed)
    assert model.num_terms == 500 and word("en", 0, 0) in str(model.print_topics())


def test_weights_are_refused_with_the_reason():
    weighted = TfidfModel(BOWS)[BOWS]
    for call in (plain, trained(ONE).inference, plain().update):
        with pytest.raises(ValueError, match="TF-IDF"):
            call(weighted)


def test_changing_a_dictionary_does_not_change_the_model():
    given = Dictionary(ONE.texts["en"])
    model = plain(id2word=given)
    before = model.infer(ONE.texts["en"]), model.print_topics()
    given.filter_extremes(keep_n=5)
    assert len(model.id2word) == len(WORDS)
    model.id2word.add_documents([[f"new{number}" for number in range(100_000)]])
    assert_array_equal(model.infer([[*text, "new99999"] for text in ONE.texts["en"]]), before[0])
    assert model.print_topics() == before[1]


def test_alpha_and_id2word_can_be_set(tmp_path):
    model = plain()
    model.alpha = [1, 1, 1, 7]
    assert_allclose(model.infer([[]]), [[0.1, 0.1, 0.1, 0.7]])
    model.save(tmp_path / "model", ignore=("state", "id2word"))
    again = JointLdaModel.load(tmp_path / "model")
    assert again.id2word is None and word("en", 0, 0).encode() not in (tmp_path / "model").read_bytes()
    with pytest.raises(ValueError, match="64 words, not 1"):
        again.id2word = {0: "one"}
    again.id2word = WORDS
    assert same_model(again, model)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_results_have_the_dtype(dtype):
    model, long = plain([*BOWS, [(0, 100_000)]], dtype=dtype), [(0, 100_000)]
    assert model.get_topics().dtype == model.inference(BOWS)[0].dtype == model.infer(BOWS).dtype == dtype
    assert np.isfinite(model.infer([long])).all() and np.isfinite(model.state.get_lambda()).all()
    assert sum(p for _, p in model[long]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("distance", ["kullback_leibler", "hellinger", "jaccard", "jensen_shannon"])
@pytest.mark.parametrize("diagonal", [False, True])
def test_diff_equals_gensims(distance, diagonal):
    model, other = trained(ONE), LdaModel(BOWS, THEMES if diagonal else 3, WORDS, random_state=0)
    options = {"distance": distance, "diagonal": diagonal, "num_words": 6, "n_ann_terms": 12, "normed": diagonal}
    (ours, our_words), (theirs, their_words) = (one.diff(other, **options) for one in (model, model.to_gensim()))
    assert_allclose(ours, theirs, rtol=1e-3)
    assert [list(map(set, cell)) for cell in our_words.flat] == [list(map(set, cell)) for cell in their_words.flat]


def test_diff_refuses_to_compare_unrelated_word_ids():
    english, spanish = map(trained(TWO).view, TWO.languages)
    with pytest.raises(ValueError, match="jaccard"):
        english.diff(spanish)
    assert english.diff(spanish, "jaccard", annotation=False)[0].min() == 1


def test_callbacks_watch_training_without_changing_it():
    metrics = [
        PerplexityMetric(BOWS),
        CoherenceMetric(BOWS, coherence="u_mass", topn=4),
        DiffMetric("hellinger"),
        ConvergenceMetric("hellinger", normed=False),
    ]
    model = plain(callbacks=metrics)
    assert {name: len(values) for name, values in model.metrics.items()} == dict.fromkeys(map(str, metrics), 10)
    assert model.metrics["Perplexity"][-1] == pytest.approx(2 ** -model.log_perplexity(BOWS))
    assert model.metrics["Perplexity"][-1] < model.metrics["Perplexity"][0]
    assert model.metrics["Convergence"][-1] < model.metrics["Convergence"][0]
    assert same_model(model, plain())
    model.update(BOWS, sweeps=3)
    assert len(model.metrics["Diff"]) == 3


def test_callbacks_go_by_language():
    model = TWO.model(callbacks={"es": [PerplexityMetric(TWO.corpus["es"]), DiffMetric()]})
    assert list(model.metrics) == ["es: Perplexity", "es: Diff"] and same_model(model, trained(TWO))
    with pytest.raises(ValueError, match=r"view\("):
        TWO.model(callbacks=[PerplexityMetric(BOWS)])


def test_copies_do_not_grow_with_callbacks(tmp_path):
    watched, unwatched = plain(callbacks=[PerplexityMetric(BOWS * 20), DiffMetric()]), plain()
    for name, model in (("watched", watched), ("unwatched", unwatched)):
        model.save(tmp_path / name)
    assert (tmp_path / "watched").read_bytes() == (tmp_path / "unwatched").read_bytes()
    assert len(pickle.dumps(watched)) < 2 * len(pickle.dumps(unwatched))
    assert copy.deepcopy(watched).callbacks is None and watched.callbacks


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.show_topic(THEMES), "no topic"),
        (lambda model: model.get_topic_terms(1.5), "no topic"),
        (lambda model: model.get_term_topics("absent"), "vocabulary"),
        (lambda model: model.get_term_topics(-1), "vocabulary"),
        (lambda model: model[None], "bag of words"),
        (lambda model: model[["some", "tokens"]], "doc2bow"),
        (lambda model: model.infer("one text"), "in a list"),
        (lambda model: model.infer([5]), "A document must be"),
        (lambda model: model.infer(pytest.importorskip("pandas").DataFrame({"size": [1], "age": [2]})), "column"),
        (lambda model: model.bound(BOWS, np.ones((2, THEMES))), "gamma"),
        (lambda model: model.update_texts([["a"]], id2word=WORDS), "id2word"),
        (lambda model: setattr(model, "topic_names", "abcd"), "4 items"),
        (lambda model: model.infer(None), "in a list"),
        (lambda model: model.infer(["raw text"]), "from_texts"),
        (lambda model: model.log_perplexity([[]]), "no words"),
        (lambda model: model.top_topics([[(-1, 1)]]), "word id"),
        (lambda model: model.top_topics(BOWS, coherence="c_v"), "texts="),
        (lambda model: model.predict_labels(BOWS), "no labels"),
    ],
)
def test_bad_questions_get_clear_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call(trained(ONE))


def test_to_gensim_is_consistent_with_itself():
    view = trained(TWO).view("es")
    plain = view.to_gensim()
    np.testing.assert_allclose(plain.get_topics(), view.get_topics(), rtol=1e-4)
    np.testing.assert_allclose(plain.expElogbeta, np.exp(plain.state.get_Elogbeta()), rtol=1e-5)
