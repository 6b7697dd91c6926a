"""Adding documents to a model."""

import threading

import numpy as np
import pytest
from gensim.models.callbacks import Metric
from models.planted import ONE, THEMES, TWO, Planted, same_model, trained, word

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.text import Document
from gensim_jointlda.text.sample import sample_concepts, sample_texts

MORE = Planted(seed=1, documents=40)
LABELS = {"en": [f"theme {theme}" for theme in TWO.themes["en"]]}


@pytest.mark.parametrize(
    ("options", "given"),
    [
        ({}, {}),
        ({"alpha": "auto", "eta": "auto", "method": "muto"}, {}),
        ({"seed_words": {"first": {"en": [word("en", 0, 0)]}}}, {}),
        ({"num_topics": None, "topics_per_label": 2}, {"labels": LABELS}),
        ({"concepts": None}, {"links": dict.fromkeys(TWO.languages, range(80))}),
    ],
)
def test_a_corpus_given_later_gives_the_same_model(options, given):
    model = TWO.model(corpus=None, **options)
    model.update({language: iter(bows) for language, bows in TWO.corpus.items()}, **given)
    assert same_model(model, TWO.model(**options, **given))


@pytest.mark.parametrize("method", ["joint", "paper", "muto"])
def test_new_words_join_their_topics_and_topics_keep_their_numbers(method, tmp_path):
    TWO.model(method=method).save(tmp_path / "model")
    model = JointLdaModel.load(tmp_path / "model", mmap="r")
    view, topics = model.view("es"), TWO.topics_of_themes(model, "es")
    texts = [[*text, *[f"nuevo{theme}"] * 4] for text, theme in zip(MORE.texts["es"], MORE.themes["es"], strict=True)]
    words = view.id2word
    words.add_documents(texts)
    view.update(map(words.doc2bow, texts), id2word=words)
    assert view.num_terms == 64 + THEMES and len(model.training_topics("es")) == 120
    assert TWO.is_recovered(model) and TWO.topics_of_themes(model, "en") == topics
    if method != "muto":  # It has no topics for words without a match.
        assert model.infer([[f"nuevo{theme}"] * 9 for theme in range(THEMES)], "es").argmax(axis=1).tolist() == topics
    model.save(tmp_path / "model")
    assert same_model(JointLdaModel.load(tmp_path / "model"), model)


@pytest.mark.parametrize("seed", range(3))
def test_topics_keep_their_numbers_under_a_much_larger_corpus(seed):
    model = TWO.model(random_state=seed)
    topics = TWO.topics_of_themes(model, "en")
    model.update_texts(Planted(seed=2, documents=2400).texts, sweeps=16)
    assert TWO.is_recovered(model) and TWO.topics_of_themes(model, "en") == topics


def test_many_small_updates_do_not_wear_the_topics_down():
    model = TWO.model()
    before = model.perplexity(MORE.texts)
    for start in range(0, 40, 2):
        model.update_texts({"es": MORE.texts["es"][start : start + 2]}, sweeps=8)
    assert TWO.is_recovered(model) and model.perplexity(MORE.texts) < 1.02 * before
    assert model.topic_token_counts().sum(axis=0) == pytest.approx([80 * 30, 120 * 30], rel=1e-4)


def test_a_new_word_gets_its_dictionary_entry():
    model = TWO.model(concepts=TWO.concepts | ConceptMap([(word("en", 2, 1), "inédito")], ("en", "es")))
    model.update_texts({"es": [["inédito"], ["inédito", "once"]]})
    assert "once" not in model.view("es").id2word.token2id
    assert model.view("es").id2word.token2id["inédito"] in model.word_links("es", "en").source
    assert model.infer([["inédito"] * 9], "es").argmax() == TWO.topics_of_themes(model, "en")[2]


def test_raw_texts_bring_their_ids_and_labels(tmp_path):
    options = {"labels": True, "sweeps": 20, "random_state": 0}
    JointLdaModel.from_texts(sample_texts(), sample_concepts(), **options).save(tmp_path / "model")
    model = JointLdaModel.load(tmp_path / "model")
    label, ids = model.topic_labels[3], model.document_ids("en")
    model.update_texts({"en": [Document(name, "Zebras and okapis", labels=label) for name in "ab"]}, labels=True)
    assert model.predict_labels(["A zebra"], "en") == [label]
    model.update({"en": [[(0, 1)]]})
    assert model.document_ids("en") == [*ids, "a", "b", len(ids) + 2]


def test_nothing_to_add_changes_nothing():
    model = ONE.model()
    model.update([])
    assert same_model(model, trained(ONE))
    model.update([[], []])
    assert len(model.training_topics()) == 82
    np.testing.assert_allclose(model.get_topics(), trained(ONE).get_topics(), rtol=1e-4)


class Failing(Metric):
    logger = title = None

    def get_value(self, **_):
        raise ValueError("a callback failed")


def broken_stream():
    yield from TWO.corpus["en"]
    raise ValueError("the stream broke")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda: {"corpus": {"en": broken_stream()}}, "stream broke"),
        (lambda: {"corpus": {"en": [[(64, 1)]]}}, "word id 64"),
        (lambda: {"corpus": {"fr": []}}, "no language 'fr'"),
        (lambda: {"corpus": TWO.corpus["en"]}, "per language"),
        (lambda: {"corpus": TWO.corpus, "id2word": MORE.id2word}, "add_documents"),
        (lambda: {"corpus": TWO.corpus, "labels": LABELS}, "no topic for the label"),
        (lambda: {"corpus": TWO.corpus, "sweeps": 0}, "sweeps"),
        (lambda: {"corpus": TWO.corpus}, "callback failed"),
    ],
)
def test_a_failed_update_changes_nothing(arguments, message):
    model = TWO.model()
    model.callbacks, model.metrics = [Failing()], {"earlier": [1]}
    with pytest.raises(ValueError, match=message):
        model.update(**arguments())
    assert same_model(model, trained(TWO)) and model.metrics == {"earlier": [1]}


def test_a_reader_is_safe_from_an_update_in_another_thread():
    model = ONE.model()

    def documents():
        updater = threading.Thread(target=model.update_texts, args=([["new", "words"]] * 2,))
        updater.start()
        updater.join()
        yield [(65, 1)]

    with pytest.raises(ValueError, match="word id 65"):
        model.inference(documents())
    assert model[[(65, 1)]]
