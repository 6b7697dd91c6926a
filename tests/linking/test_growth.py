import numpy as np
import pytest
from engine_support import bilingual_problem, lda_corpus
from gensim_jointlda._native.contexts import mean_of_best
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.linking.growth import contexts, products, spelling
from gensim_jointlda.linking.growth.spelling import similar_spellings
from gensim_jointlda.training.pooling import pool


@given(st.integers(0, 300), st.integers(0, 1100), st.integers(1, 12))
def test_nearest_agrees_with_sorting_the_whole_table(rows, columns, count):
    random = np.random.default_rng(rows)
    left, right = (random.standard_normal((size, 8), np.float32) for size in (rows, columns))
    table = left.astype(float) @ right.T
    ranks = [np.argsort(np.argsort(-table, axis=axis), axis=axis) for axis in (0, 1)]
    expected = set(zip(*np.nonzero(np.minimum(*ranks) < count), strict=True))
    assert set(zip(*products.nearest(left, right, count), strict=True)) == expected


def test_vectors_keep_the_products_of_the_dense_associations(monkeypatch):
    monkeypatch.setattr(contexts, "FEWEST_BASIS_TERMS", 35)
    monkeypatch.setattr(contexts, "BASIS_DOCUMENTS", 61)
    monkeypatch.setattr(contexts, "CONTEXT_TERMS", 20)
    monkeypatch.setattr(contexts, "BLOCK_CELLS", 80)
    counts = np.random.default_rng(0).poisson(0.7, (60, 45))
    found = contexts.Contexts(sparse.csr_array(counts))
    weights = np.log1p(counts[:, found.described])
    weights /= np.sqrt(weights.sum(axis=1, keepdims=True))
    together = weights.T @ weights
    expected = np.outer(together.sum(axis=1), together.sum(axis=1) / together.sum())
    smoothing = np.median(together[:, :20])
    association = np.log((together + smoothing) / (expected + smoothing))[:, :20]
    association -= association[:35].mean(axis=0)
    vectors = found.vectors[found.described]
    np.testing.assert_allclose(vectors @ vectors.T, association @ association.T, atol=1e-4)


def test_spelling_ignores_accents_and_case_but_not_digits():
    table = similar_spellings(["Nation", "2010", "dog"], ["nación", "2011", "perro", "国家"])
    assert dict(table.todok()) == {(0, 0): pytest.approx(5 / 6)}


def test_large_vocabularies_compare_only_terms_that_start_alike(monkeypatch):
    left, right = ["nation", "station"], ["nacion", "estacion"]
    assert similar_spellings(left, right)[1, 1] > 0
    monkeypatch.setattr(spelling, "MOST_COMPARISONS", 3)
    assert list(similar_spellings(left, right).todok().keys()) == [(0, 0)]


def test_pooling_brings_translations_together_and_leaves_others_alone():
    first, second = np.array([[0.9, 0.1], [0.1, 0.9]], np.float32), np.array([[0.4, 0.3], [0.6, 0.7]], np.float32)
    plan = sparse.csr_array(np.array([[1, 0], [0, 0]], np.float32))
    pooled = pool([first, second], np.ones((2, 2), np.float32), {(0, 1): plan})
    gaps = [abs(a[0, 0] / a[0].sum() - b[0, 0] / b[0].sum()) for a, b in ((first, second), pooled.values())]
    # Each topic is normalised after pooling, which moves the unlinked term a little and leaves the linked ones a gap.
    assert gaps[1] < gaps[0] / 3
    assert pooled[0][1, 1] > 5 * pooled[0][1, 0]


def test_growth_finds_withheld_entries():
    model = JointLdaModel(**bilingual_problem(documents=1500), sweeps=40)
    pairs = model.learned_concepts().pairs("en", "es")
    assert len(pairs) >= 20 and np.mean([a[2:] == b[2:] for a, b in pairs]) > 0.75  # By topic alone, 0.06.


@pytest.mark.parametrize("seed", range(3))
def test_growth_keeps_both_senses_of_a_word(seed):
    themes = {"en": ["bank loan debt", "bank river fish"], "es": ["banco crédito deuda", "orilla río pez"]}
    texts = {language: [theme.split() * 4 for theme in both] * 20 for language, both in themes.items()}
    concepts = ConceptMap(zip(*(" ".join(both).split() for both in themes.values()), strict=True), ("en", "es"))
    model = JointLdaModel.from_texts(texts, concepts, preparation={"no_above": 1}, num_topics=2, random_state=seed)
    for context, sense in (("loan", "banco"), ("river", "orilla")):
        topic = model.infer([[context]], "en").argmax()
        assert model.translate("bank", "en", "es", topic=topic)[0][0] == sense
        assert model.infer([[sense]], "es").argmax() == topic


def test_pooling_brings_a_document_nearer_to_its_translation():
    """The planted languages number their words alike, so one bag is its own translation."""
    problem, held_out = bilingual_problem(documents=200, words=400), lda_corpus(200, 40, 400, 6, seed=9)
    distances = []
    for pooling in (True, False):
        model = JointLdaModel(**problem, sweeps=90, pooling=pooling)
        english, spanish = (np.sqrt(model.infer(held_out, language)) for language in model.languages)
        distances.append(np.linalg.norm(english - spanish, axis=1).mean())
    assert distances[0] < 0.8 * distances[1]


@pytest.mark.parametrize("count", [1, 3, 10])
def test_the_mean_of_the_best_equals_sorting(count):
    random = np.random.default_rng(count)
    scores, groups = random.normal(size=300).round(1).astype(np.float32), random.integers(40, size=300)
    expected = [np.sort(scores[groups == group])[-count:].sum() / count for group in range(42)]
    np.testing.assert_allclose(mean_of_best(scores, groups, 42, count), expected, atol=1e-6)
