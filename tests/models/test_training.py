"""Planted topics are recovered, the same way every time."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from gensim.corpora import Dictionary
from models.planted import ONE, THEMES, THREE, TWO, WORDS, Planted, same_model, trained, word
from scipy import sparse

from gensim_jointlda import ConceptMap, JointLdaModel


def test_few_runs_merge_two_planted_topics():
    """About one chain in twenty stays in that local optimum, as the one with seed 1 does."""
    assert sum(THREE.is_recovered(THREE.model(random_state=seed)) for seed in range(20)) >= 17


@pytest.mark.parametrize(
    ("planted", "seed"),
    [(planted, seed) for planted in (ONE, TWO, THREE) for seed in range(4) if planted is not THREE or seed != 1],
)
def test_planted_topics_are_recovered(planted, seed):
    model = planted.model(random_state=seed)
    assert planted.is_recovered(model)
    assert np.abs(model.topic_language_shares() - 1 / len(planted.languages)).max() < 0.1
    for language in planted.languages:
        topics = np.array(planted.topics_of_themes(model, language))
        assert np.mean(model.training_topics(language).argmax(axis=1) == topics[planted.themes[language]]) > 0.95
        for theme, topic in enumerate(topics):
            shown = {text for text, _ in model.view(language).show_topic(topic, 10)}
            assert shown < {word(language, theme, rank) for rank in range(WORDS)}


@pytest.mark.parametrize(
    "options", [{"sweeps": None}, {"grow": False}, {"method": "paper"}, {"method": "muto"}], ids=str
)
def test_every_method_recovers_them(options):
    assert TWO.is_recovered(TWO.model(**options))


def test_a_corpus_that_is_nine_tenths_one_language_shares_every_topic():
    uneven = Planted(documents={"en": 360, "es": 40})
    model = uneven.model()
    assert uneven.is_recovered(model) and np.abs(model.topic_language_shares()[:, 1] - 0.1).max() < 0.03


def test_a_word_with_two_senses_is_translated_by_topic():
    bank = Planted(
        spell=lambda language, *place: (
            "bank" if (language, *place) in [("en", 0, 0), ("en", 1, 0)] else word(language, *place)
        )
    )
    model = bank.model()
    assert {text for text, _ in model.translate("bank", "en", "es", topn=2)} == {word("es", 0, 0), word("es", 1, 0)}
    for theme, topic in enumerate(bank.topics_of_themes(model, "es")[:2]):
        assert model.translate("Bank", source="en", target="es", topic=topic)[0][0] == word("es", theme, 0)
        assert {"en": "bank", "es": word("es", theme, 0)} in [row for row, _ in model.show_concepts(topic)]


def test_synonym_sets_tie_languages_and_keep_each_synonyms_rate():
    synsets = [
        {language: [word(language, theme, rank), word(language, theme, rank + 8)] for language in TWO.languages}
        for theme in range(THEMES)
        for rank in range(4)
    ]
    common, rare = (TWO.id2word["es"].token2id[word("es", 0, rank)] for rank in (0, 8))
    ratios, recovered = [], []
    # One seed's ratio has a standard deviation of about 16%, with or without over-relaxation, so five are compared.
    for seed in range(5):
        model = TWO.model(concepts=ConceptMap.from_synsets(synsets), random_state=seed)
        recovered.append(TWO.is_recovered(model))
        probabilities = model.view("es").get_topics()[TWO.topics_of_themes(model, "es")[0]]
        ratios.append(probabilities[common] / probabilities[rare])
    counts = model.word_counts("es")
    assert sum(recovered) >= 4  # One seed in twenty ends in a local optimum.
    assert np.median(ratios) == pytest.approx(counts[common] / counts[rare], rel=0.2)


def test_linked_documents_tie_languages_without_a_dictionary():
    keys = {"en": [*range(24), *[None] * 56], "es": [*np.arange(24.0), *[np.nan] * 56]}
    model = TWO.model(concepts=None, links=keys)
    assert TWO.is_recovered(model)
    equal = (model.training_topics("en") == model.training_topics("es")).all(axis=1)
    assert equal[:24].all() and equal[24:].mean() < 0.2


def test_muto_needs_no_dictionary_where_words_are_cognates():
    cognates = Planted(spell=lambda language, *place: word("en", *place) + "o" * (language == "es"))
    model = cognates.model(concepts=None, method="muto")
    assert cognates.is_recovered(model)
    matched = set(model.learned_concepts(0).pairs("en", "es"))
    assert len(matched) > 50 and matched <= set(cognates.pairs(ranks=range(WORDS)))


def test_withheld_entries_are_learned_and_can_be_saved(tmp_path):
    rng, size = np.random.default_rng(0), 120
    # Every word keeps company of its own: its neighbours on a ring.
    ranks = {
        language: (rng.integers(size, size=(600, 1)) + rng.normal(0, 1.5, (600, 20)).round()) % size
        for language in ("en", "es")
    }
    texts = {
        language: [[word(language, 0, int(rank)) for rank in row] for row in rows] for language, rows in ranks.items()
    }
    pairs = [(word("en", 0, rank), word("es", 0, rank)) for rank in range(size)]
    withheld = set(pairs[::4])
    given = ConceptMap(set(pairs) - withheld, ("en", "es"))
    options = {"num_topics": 12, "sweeps": 60, "random_state": 0}
    model = JointLdaModel.from_texts(texts, given, **options)
    learned = model.learned_concepts()
    found = set(learned.pairs("en", "es"))
    assert len(found & withheld) >= 0.8 * max(len(withheld), len(found))
    assert np.mean([model.translate(a, "en", "es")[0][0] == b for a, b in withheld]) >= 0.9
    learned.save(tmp_path / "learned.tsv")
    assert set(ConceptMap.from_file(tmp_path / "learned.tsv").pairs("en", "es")) == found
    assert not len(JointLdaModel.from_texts(texts, given, grow=False, **options).learned_concepts())


def test_an_unseen_word_counts_through_the_dictionary():
    model = TWO.model(concepts=TWO.concepts | ConceptMap([(word("en", 2, 1), "inédito")], ("en", "es")))
    known, unknown, empty = model.infer([["Inédito"] * 9, ["ignoto"] * 9, []], "es")
    assert known[TWO.topics_of_themes(model, "en")[2]] > 0.8 and (unknown == empty).all()
    assert (model.infer([["Inédito"] * 9], "es") == known).all()
    assert model.translate("inédito", "es", "en") == [(word("en", 2, 1), 1.0)]


def test_the_dictionary_is_a_set():
    untidy = [(a.upper(), b.title()) for a, b in TWO.pairs()[::-1] * 2]
    assert same_model(TWO.model(concepts=ConceptMap(untidy, ("en", "es"))), trained(TWO))


def test_workers_do_not_change_the_model_and_the_seed_does():
    large = Planted(documents=600, length=60)
    options = {"corpus": large.corpus, "id2word": large.id2word, "sweeps": 12}
    first, second, third = (TWO.model(**options, workers=workers) for workers in (1, 2, 5))
    assert same_model(first, second) and same_model(first, third)
    assert not np.array_equal(
        first.view("en").get_topics(), TWO.model(**options, random_state=1).view("en").get_topics()
    )


SCRIPT = """
import hashlib, sys
from models.planted import *
from gensim_jointlda.text.sample import sample_concepts, sample_texts
texts = {language: [document.text.lower().split() for document in part] for language, part in sample_texts().items()}
labels = {"en": [{f"a{theme}", f"b{theme % 2}"} for theme in TWO.themes["en"]]}
links = dict.fromkeys(TWO.languages, [f"key{number}" for number in range(80)])
for model in (
    JointLdaModel.from_texts(texts, sample_concepts(), num_topics=6, sweeps=40, random_state=0),
    JointLdaModel.from_texts(texts, method="muto", num_topics=6, sweeps=40, random_state=0),
    THREE.model(seed_words={"x": {"en": {word("en", 0, rank) for rank in range(5)}}}),
    TWO.model(labels=labels, links=links, num_topics=7),
):
    model.update_texts({"es": [["nuevo", "otro", "tercero"]] * 3})
    model.save(sys.argv[1])
    digest = hashlib.sha256(open(sys.argv[1], "rb").read()).hexdigest()
    print(digest, model.print_topics(), model.diff(model)[1].tolist())
"""


def test_the_hash_seed_does_not_change_the_model(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTHONIOENCODING": "utf-8"}
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", SCRIPT, tmp_path / seed], env=environment | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second and len(first.splitlines()) == 4


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_training_and_leaves_the_model_as_it_was(workers):
    corpus = sparse.random_array((500, 64), density=0.5, random_state=0).astype(bool) * 8
    model, previous = ONE.model(workers=workers), signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    started = time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            model.update(corpus, sweeps=10**7)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert time.process_time() - started < 5 and same_model(model, trained(ONE))


def test_a_dictionary_that_links_almost_nothing_names_the_cause():
    inflected = ConceptMap([(a + "s", b + "s") for a, b in TWO.pairs()], ("en", "es"))
    for concepts, cause in (
        (inflected, "almost nothing.*not prepared as the texts"),
        (ConceptMap(TWO.pairs("en", "de"), ("en", "de")), "almost nothing.*Name them alike"),
        (ConceptMap([], ("en", "es")), "no entries"),
        (ConceptMap(TWO.pairs(), ("es", "en")), r"other order.*Exchange the two codes"),
    ):
        for method in ("joint", "paper", "muto"):
            with pytest.raises(ValueError, match=cause):
                TWO.model(concepts=concepts, method=method)
    with pytest.raises(ValueError, match="under its language"):
        JointLdaModel(ONE.corpus["en"], 2, ONE.id2word["en"], concepts=TWO.concepts)


def test_a_short_list_of_common_words_is_enough_but_a_few_chance_matches_are_not():
    texts = {
        language: [[*text, *(f"{language}{number}.{rare}" for rare in range(30))] for number, text in enumerate(part)]
        for language, part in TWO.texts.items()
    }
    short, options = TWO.pairs(ranks=[0]), {"preparation": {"no_below": 1}, "num_topics": THEMES, "sweeps": 3}
    model = JointLdaModel.from_texts(texts, ConceptMap(short, ("en", "es")), **options)
    assert model.coverage["en"][:2] == (64 + 2400, THEMES)
    with pytest.raises(ValueError, match="almost nothing"):
        JointLdaModel.from_texts(texts, ConceptMap(short + TWO.pairs("de", "fr"), ("en", "es")), **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "paper"},
        {"labels": {"en": ["a"] * 80, "es": ["b"] * 80}},
        {"labels": {"en": ["a", "b"] * 40}},
        {"links": {"en": [0, 1] * 40, "es": [2, 3] * 40}},
    ],
)
def test_languages_that_nothing_ties_are_refused(options):
    with pytest.raises(ValueError, match="Nothing ties es to en"):
        TWO.model(concepts=None, **options)


def test_a_third_language_must_be_tied_too():
    with pytest.raises(ValueError, match="Nothing ties de to en, es"):
        THREE.model(concepts=TWO.concepts)
    assert THREE.is_recovered(THREE.model(concepts=TWO.concepts, links=dict.fromkeys(("es", "de"), range(80))))


@pytest.mark.parametrize("method", ["joint", "paper", "muto"])
@pytest.mark.parametrize(
    ("english", "spanish", "pairs"),
    [
        (["house"], ["casa"], [("house", "casa")]),
        (["the house is red", "a dog"], ["la casa es roja", "un perro"], [("house", "casa")]),
        (["red pan", "bread net"], ["red pan", "rojo sartén"], [("red", "rojo"), ("pan", "sartén"), ("bread", "pan")]),
        (["hotel taxi house"], ["hotel taxi casa"], [("hotel", "hotel"), ("taxi", "taxi"), ("house", "casa")]),
    ],
)
def test_small_dictionaries_raise_no_false_alarm(english, spanish, pairs, method):
    texts = {"en": [text.split() for text in english], "es": [text.split() for text in spanish]}
    id2word = {language: Dictionary(documents) for language, documents in texts.items()}
    corpus = {language: list(map(id2word[language].doc2bow, texts[language])) for language in texts}
    model = JointLdaModel(
        corpus, 2, id2word, concepts=ConceptMap(pairs, ("en", "es")), method=method, sweeps=25, random_state=0
    )
    assert model.coverage["en"].linked_words == len(pairs)


def test_training_logs_its_progress(caplog):
    with caplog.at_level("INFO", "gensim_jointlda"):
        model = TWO.model(sweeps=25)
    assert f"sweep 25: log-likelihood {model.history[-1][1]:.4f}" in caplog.text and "sampled 25 sweeps" in caplog.text
