import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC

from gensim_jointlda.measures import category_agreement, classifier_transfer


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("abc")), min_size=1, max_size=30))
def test_agreement_equals_scikit_learn(documents):
    topics, labels = map(list, zip(*documents, strict=True))
    result = category_agreement(np.eye(4)[topics] + 0.1, labels)
    table = metrics.cluster.contingency_matrix(labels, topics)
    assert result.nmi == pytest.approx(metrics.normalized_mutual_info_score(labels, topics), abs=1e-9)
    assert result.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(labels, topics), abs=1e-9)
    assert result.purity == table.max(axis=0).sum() / len(labels)
    assert result.inverse_purity == table.max(axis=1).sum() / len(labels)


def test_agreement_shows_which_categories_a_topic_covers():
    mixtures = [[0.9, 0.1, 0], [0, 1, 0], [0.5, 0.5, 0], [1, 0, 0], [1, 0, 0]]
    result = category_agreement(mixtures, ["law", ["farming", "feasts"], None, "", float("nan")])
    assert result.categories == ["farming", "feasts", "law"]
    assert result.topic_shares == pytest.approx(np.array([[0, 0, 1], [1 / 2.1, 1 / 2.1, 0.1 / 2.1], [0, 0, 0]]))
    assert result.spread.tolist() == [1, 2, 0]


def noisy(seed, size=200):
    rng = np.random.default_rng(seed)
    labels = rng.choice(3, size, p=[0.5, 0.3, 0.2])
    return np.array([rng.dirichlet(np.eye(5)[label] + 0.6) for label in labels]), labels


def test_transfer_equals_scikit_learn():
    (source, source_labels), (target, target_labels) = noisy(0), noisy(1)
    ridge = RidgeClassifier().fit(np.sqrt(source), source_labels).score(np.sqrt(target), target_labels)
    assert classifier_transfer(*noisy(0), *noisy(1)) == (ridge, np.mean(target_labels == 0))
    svc = SVC().fit(source, source_labels).score(target, target_labels)
    assert classifier_transfer(*noisy(0), *noisy(1), classifier=SVC()).accuracy == svc != ridge


def test_transfer_gets_no_credit_for_remembering_a_translation():
    mixtures, labels = np.eye(60), np.random.default_rng(0).choice(list("abcdef"), 60).tolist()
    assert classifier_transfer(mixtures, labels, mixtures, labels).accuracy == 1
    pairs = range(60), range(60)[::-1]
    result = classifier_transfer(mixtures, labels, mixtures[::-1], labels[::-1], pairs)
    assert result.accuracy <= result.majority


def test_any_of_a_documents_labels_is_a_right_answer():
    result = classifier_transfer(np.eye(2), ["a", "b"], np.eye(2)[[0, 1, 1]], [["b", "a"], "new", None])
    assert result.accuracy == 0.5


@pytest.mark.parametrize("labels, message", [(["a"], "1 labels for 2"), ([None, []], "No document has a label")])
def test_refuses_labels(labels, message):
    with pytest.raises(ValueError, match=message):
        category_agreement(np.eye(2), labels)
