"""A topic is shared only where the languages share its subject."""

import json

import numpy as np
import pytest
from models.planted import same_model, word
from training.subjects import WORDS, assert_truthful, dictionary, texts_about, topics_of, train

from gensim_jointlda import JointLdaModel
from gensim_jointlda.cli.report import topic_lines, topic_records
from gensim_jointlda.engine import checkpoint
from gensim_jointlda.engine.chain import Chain

TWO = {"en": "ABCX", "es": "ABCY"}
THREE = {"en": "ABCDX", "es": "ABCDEY", "de": "ABCE"}


@pytest.fixture(scope="module")
def two():
    return train(TWO, 6)


@pytest.mark.parametrize("seed", range(3))
def test_subjects_of_one_language_of_two_and_of_all_three(seed):
    model = train(THREE, 9, random_state=seed)
    assert_truthful(model, THREE)
    agreement, languages = model.topic_agreement(), model.topic_languages().sum(axis=1)
    assert np.isnan(agreement[languages == 1]).all() and (agreement[languages > 1] > 0.5).all()


@pytest.mark.parametrize("options", [{}, {"grow": False}, {"sweeps": 120}, {"each": {"en": 600, "es": 30}}], ids=str)
def test_two_languages(options):
    assert_truthful(train(TWO, 6, **options), TWO)


def test_equal_subjects_stay_shared():
    assert train({"en": "ABCD", "es": "ABCD"}, 8).topic_languages().all()


def test_unrelated_corpora_get_separate_topics_that_fit_as_well_as_separate_models():
    subjects = {"en": "ABC", "es": "XYZ"}
    model = train(subjects, 8)
    assert_truthful(model, subjects)
    for language, own in subjects.items():
        held_out = texts_about(language, own, 30, seed=1)
        alone = JointLdaModel.from_texts(
            {language: texts_about(language, own)}, num_topics=4, preparation={"no_above": 1.0}, random_state=0
        )
        assert model.perplexity({language: held_out}) < 1.03 * alone.perplexity(held_out)


def test_growth_links_no_word_of_a_subject_that_the_other_language_lacks(two):
    absent = {
        word(language, subject, rank) for language, subject in (("en", "X"), ("es", "Y")) for rank in range(WORDS)
    }
    learned = two.learned_concepts(min_support=0).pairs("en", "es")
    assert len(learned) > 20 and absent.isdisjoint(own for pair in learned for own in pair)


def test_an_update_keeps_topics_apart_until_it_brings_the_subject(two, tmp_path):
    two.save(tmp_path / "model")
    model = JointLdaModel.load(tmp_path / "model")
    for sweeps in (5, None):
        model.update_texts(
            {language: texts_about(language, own, 20, seed=2) for language, own in TWO.items()}, sweeps=sweeps
        )
        assert_truthful(model, TWO)
        assert topics_of(model, "en", "X").tolist() == topics_of(two, "en", "X").tolist()
    model.update_texts({"es": texts_about("es", "X", 100)})
    assert_truthful(model, {"en": "ABCX", "es": "ABCXY"})


def test_an_update_that_brings_a_subject_to_one_language_only():
    model = train({"en": "ABCD", "es": "ABCD"}, 7)
    model.update_texts({"es": texts_about("es", "Y", 100)})
    assert_truthful(model, {"en": "ABCD", "es": "ABCDY"})
    counts = model.result.part("es").document_counts
    np.testing.assert_allclose(counts.sum(axis=0), model.topic_token_counts()[:, 1], rtol=1e-3, atol=0.1)


def test_a_cluster_parts_the_same_subjects():
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert_truthful(train(TWO, 6, sweeps=120, client=client), TWO)


def test_a_run_resumes_after_parting(tmp_path, monkeypatch, two):
    monkeypatch.setattr(checkpoint, "SHORTEST_INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "WORK_PER_SAVE", 0)
    step = Chain.step

    def interrupted(chain):
        if chain.schedule.parted and chain.schedule.done == chain.schedule.parted + 15:
            raise KeyboardInterrupt
        step(chain)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Chain, "step", interrupted)
        train(TWO, 6, checkpoint=tmp_path / "run")
    assert same_model(train(TWO, 6, checkpoint=tmp_path / "run"), two)


def test_a_topic_of_one_language_is_marked_and_glossed(two):
    (topic,) = topics_of(two, "en", "X")
    assert two.show_glosses(topic, "es", 3) == [
        (word("en", "X", rank), word("es", "X", rank) if rank < 2 else None) for rank in range(3)
    ]
    block = "\n".join(topic_lines(two.result, 3)).split("\nTopic ")[topic + 1]
    assert "only in en" in block and f"[{word('es', 'X', 0)}]" in block and " 0.0%" in block
    record = json.loads(json.dumps(topic_records(two.result, 3)[topic], allow_nan=False))
    assert (record["languages"], record["agreement"], record["words"]["es"]) == (["en"], None, [])
    assert all(list(row) == ["en"] for row, _ in two.show_concepts(topic))


def test_a_model_of_one_language_glosses_with_its_dictionary():
    model = JointLdaModel.from_texts(
        {"en": texts_about("en", "AB")}, dictionary(("en", "es"), "AB"), num_topics=3, random_state=0
    )
    assert np.isnan(model.topic_agreement()).all()
    assert f"[{word('es', 'A', 0)}]" in "\n".join(topic_lines(model.result, 3))


def test_each_language_shows_its_own_likeliest_words(two):
    for topic, has in enumerate(two.topic_languages()):
        rows = [row for row, _ in two.show_concepts(topic, 6)]
        for language in np.array(two.languages)[has]:
            part = two.result.part(language)
            likeliest = [
                part.words[own] for own in np.argsort(-part.word_counts.toarray()[:, topic], kind="stable")[:10]
            ]
            assert set(likeliest[:3]) <= {row[language] for row in rows if language in row} <= set(likeliest)


def test_shares_do_not_depend_on_the_sizes_of_the_corpora():
    shares = train({"en": "ABCD", "es": "ABCD"}, 5, each={"en": 240}).topic_shares()
    np.testing.assert_allclose(shares[:, 0], shares[:, 1], atol=0.02)


def test_languages_can_be_made_to_share_every_topic():
    assert train(TWO, 6, separate=False).topic_languages().all()


def test_glosses_go_through_a_third_language():
    model = train(THREE, 9)
    assert model.show_glosses(topics_of(model, "es", "Y")[0], "de", 1) == [(word("es", "Y", 0), word("de", "Y", 0))]
