"""The arithmetic, on plain arrays, against statsmodels, scipy and naive formulas."""

import numpy as np
import pytest
from gensim_jointlda._native.simulation import whole_counts
from scipy import linalg, sparse, stats

from gensim_jointlda.study import shares
from gensim_jointlda.study.calibration import MOST_GAIN, bounded_inverse
from gensim_jointlda.study.examples import distinct_best
from gensim_jointlda.study.regression import Regression, false_discovery_rates
from gensim_jointlda.study.shares import correlations, group_shares
from gensim_jointlda.study.words import contrast_concepts, contrast_words, word_scores

SIZE = 300
ROWS = np.arange(SIZE)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(shares, "BLOCK_CELLS", 700)


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    year = random.integers(1990, 2020, SIZE)
    design = np.column_stack([np.ones(SIZE), random.integers(2, size=SIZE), year, (year - 1900) ** 2])
    return design, random.dirichlet([0.3, 0.5, 1], SIZE), random.integers(1, 80, SIZE), random.integers(25, size=SIZE)


def test_regression_agrees_with_statsmodels(data):
    api = pytest.importorskip("statsmodels.api")
    design, scores, lengths, _ = data
    ours = Regression(sparse.csr_array(design), scores, lengths, ROWS).estimates(np.eye(4))
    for topic in range(3):
        roots = np.sqrt(lengths)
        np.testing.assert_allclose(
            ours.estimate[:, topic], api.WLS(scores[:, topic], design, lengths).fit().params, 1e-6
        )
        robust = api.OLS(scores[:, topic] * roots, design * roots[:, None]).fit(cov_type="HC2")
        np.testing.assert_allclose(ours.robust_error[:, topic], robust.bse, rtol=1e-6)
    assert (ours.error >= ours.robust_error).all() and (ours.error < 1.1 * ours.robust_error).all()


def test_clustered_errors_are_bell_and_mccaffreys(data):
    design, scores, lengths, clusters = data
    design = design[:, :3]
    ours = Regression(sparse.csr_array(design), scores, lengths, ROWS).estimates(np.eye(3), clusters)
    x, y = (values * np.sqrt(lengths)[:, None] for values in (design, scores))
    inverse = np.linalg.pinv(x)
    hat, residuals, variance = x @ inverse, y - x @ inverse @ y, 0
    for own in (clusters == cluster for cluster in range(25)):
        root = linalg.fractional_matrix_power(np.eye(own.sum()) - hat[np.ix_(own, own)], -0.5).real
        variance += (inverse[:, own] @ root @ residuals[own]) ** 2
    np.testing.assert_allclose(ours.robust_error, np.sqrt(variance), rtol=1e-6)
    api = pytest.importorskip("statsmodels.api")
    peer = api.WLS(scores[:, 0], design, lengths).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    np.testing.assert_allclose(ours.robust_error[:, 0], peer.bse, rtol=0.05)


def test_six_clusters_in_two_groups_give_the_t_test_of_their_means():
    scores, clusters = np.random.default_rng(0).normal(size=(SIZE, 1)), ROWS % 6
    scores += np.array([0, 1, 3, 1, 2, 5])[clusters, None]
    design = sparse.csr_array(np.column_stack([np.ones(SIZE), clusters >= 3]))
    fitted = Regression(design, scores, np.ones(SIZE), ROWS).estimates(np.eye(2)[1:], clusters)
    means = scores.reshape(-1, 6).mean(axis=0)
    assert fitted.p_values(fitted.error).item() == pytest.approx(stats.ttest_ind(means[:3], means[3:]).pvalue)


def test_a_small_group_without_a_rare_topic_is_no_finding():
    random = np.random.default_rng(0)
    scores, lengths = np.eye(60)[random.integers(60, size=1000)], random.lognormal(3, 1, 1000)
    design = sparse.csr_array(np.column_stack([np.ones(1000), np.arange(1000) < 25]))
    fitted = Regression(design, scores, lengths, np.arange(1000)).estimates(np.eye(2)[1:])
    assert (fitted.p_values(fitted.robust_error) < 0.05).mean() > 0.4
    assert (fitted.p_values(fitted.error) < 0.05).mean() <= 0.05


def test_aliased_columns_and_single_documents(data):
    design, scores, lengths, _ = data
    design = np.column_stack([design[:, :2], 1 - design[:, 1], np.zeros(SIZE), ROWS == 5])
    regression = Regression(sparse.csr_array(design), scores, lengths, ROWS)
    assert regression.kept.tolist() == [0, 1, 4]
    assert np.isnan(regression.estimates(np.eye(5)[[1, 4]]).error[:, 0]).tolist() == [False, True]
    assert regression.is_estimable(np.array([[1, 0, 1, 0, 0], [1, 1, 1, 0, 0]])).tolist() == [True, False]


def test_false_discovery_rates():
    rates = false_discovery_rates(np.array([[0.01, 0.04, 0.03, 0.5], [np.nan] * 4]))
    np.testing.assert_allclose(rates, [[0.04, 0.16 / 3, 0.16 / 3, 0.5], [np.nan] * 4])


def test_shares_of_documents_with_one_topic_each_get_wilsons_interval():
    scores = np.eye(2)[(ROWS < 30).astype(int)]
    found = group_shares(scores, np.ones(SIZE), ROWS, np.zeros(SIZE, int))
    expected = stats.binomtest(30, SIZE).proportion_ci(method="wilson")
    assert [part[0, 1] for part in found] == pytest.approx([0.1, *expected], abs=3e-4)


@pytest.mark.parametrize(("size", "copies"), [(8, 1), (100, 1), (30, 5)])
def test_intervals_of_shares_cover_in_small_and_clustered_groups(size, copies):
    random, truth = np.random.default_rng(0), np.array([0.02, 0.08, 0.3, 0.6])
    scores = random.dirichlet(truth, 200 * size).repeat(copies, axis=0)
    rows, lengths = np.arange(len(scores)), random.lognormal(3, 0.7, len(scores))
    found = group_shares(scores, lengths, rows, rows // (size * copies), rows // copies if copies > 1 else None)
    covered = ((found.low <= truth) & (truth <= found.high)).mean(axis=0)
    assert covered.min() > 0.9 and covered.mean() < 0.99
    np.testing.assert_allclose(found.estimate[0], np.average(scores[: size * copies], 0, lengths[: size * copies]))


def test_correlations_agree_with_numpy_and_the_bootstrap(data):
    _, scores, lengths, _ = data

    def pearson(rows):
        covariance = np.cov(scores[rows].T, aweights=lengths[rows])
        return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])

    found = correlations(scores, lengths, ROWS)
    drawn = list(map(pearson, np.random.default_rng(0).integers(SIZE, size=(1000, SIZE))))
    assert found.estimate[0, 1] == pytest.approx(pearson(ROWS))
    assert [found.low[0, 1], found.high[0, 1]] == pytest.approx(np.quantile(drawn, [0.025, 0.975]), abs=0.015)


def test_the_inverse_is_bounded_where_topics_cannot_be_told_apart():
    confusion = np.array([[0.8, 0.2], [0.3, 0.7]])
    np.testing.assert_allclose(bounded_inverse(confusion), np.linalg.inv(confusion), atol=1e-3)
    assert np.abs(bounded_inverse(np.full((2, 2), 0.5))).max() < 7


def test_rankings_of_words():
    topics, sizes = np.array([[0.5, 0.3, 0.15, 0.05], [0.6, 0.01, 0.2, 0.19]]), np.array([1, 3])
    relevance = 0.6 * np.log(topics[0]) + 0.4 * np.log(topics[0] / ([0.25, 0.75] @ topics))
    np.testing.assert_allclose(word_scores(topics, sizes, 0, "relevance", 0.6), relevance)
    assert word_scores(topics, sizes, 0, "frex", 0.5) == pytest.approx([6 / 7, 6 / 7, 0.5, 0.25])


def test_a_words_score_is_its_g_test_unless_one_document_repeats_it():
    first, second = (sparse.csr_array(np.eye(3).repeat(counts, axis=0)) for counts in ([40, 50, 10], [20, 150, 30]))
    test = stats.chi2_contingency([[40, 60], [20, 180]], correction=False, lambda_="log-likelihood")
    assert contrast_words(first, second).scores[0] == pytest.approx(test.statistic**0.5, rel=0.02)
    burst = sparse.vstack([sparse.csr_array([[40.0, 0, 0]]), first[40:]], format="csr")
    assert 0 < contrast_words(burst, second).scores[0] < 2


def test_synonyms_are_no_difference_in_emphasis():
    # English big, large, house, dog, cat and one unlinked word; Spanish grande, casa, perro and gato.
    english, spanish = ([100, 100, 200, 150, 50, 900], [200, 200, 50, 150])
    first, second = (sparse.csr_array(np.eye(len(own)).repeat(own, axis=0)) for own in (english, spanish))
    links = np.array([0, 1, 2, 3, 4]), np.array([0, 0, 1, 2, 3])
    contrast, names = contrast_concepts(
        (first, second), list(map(np.array, (english, spanish))), links, np.ones(len(links[0]))
    )
    scores = dict(zip(links[1][names].tolist(), contrast.scores, strict=True))
    assert len(names) == 4 and abs(scores[0]) < 0.01 and abs(scores[1]) < 0.01 and scores[2] > 5 and scores[3] < -5


def test_a_concept_that_is_lopsided_in_every_topic_is_vocabulary():
    # Both of the first two concepts are three times as common in English, but only the first is so in other topics.
    inside, links = np.array([[150, 150, 1000], [50, 50, 1000]]), [np.arange(3)] * 2
    sides = [sparse.csr_array(np.eye(3).repeat(own, axis=0)) for own in inside]
    scores = contrast_concepts(sides, inside + [[3000, 0, 30_000], [1000, 0, 30_000]], links, np.ones(len(links[0])))[
        0
    ].scores
    assert abs(scores[0]) < 1 and scores[1] > 5
    assert contrast_concepts(sides, inside, links, np.array([1, 0.02, 1]))[0].scores[1] < 2


def test_copies_and_translations_are_passed_over():
    counts = np.vstack([np.tile([5, 5, 0, 0], (500, 1)), [[5, 5, 1, 0], [0, 5, 5, 0], [0, 0, 0, 9], [9, 0, 0, 0]]])
    bags, pairs = sparse.csr_array(counts), np.array([-1] * 501 + [7, 7, -1])
    assert distinct_best(np.arange(504), bags.__getitem__, pairs, 5) == [0, 501, 503]


def test_the_bounded_inverse_is_the_start_of_the_neumann_series():
    confusion = np.random.default_rng(0).dirichlet(np.ones(5), 5)
    series = sum(np.linalg.matrix_power(np.eye(5) - confusion, power) for power in range(MOST_GAIN))
    np.testing.assert_allclose(bounded_inverse(confusion), series)


def test_whole_counts_round_the_running_sums_down():
    random = np.random.default_rng(0)
    mixtures = random.dirichlet(np.full(7, 0.2), 20).astype(np.float32)
    rows, lengths, offsets = np.sort(random.integers(20, size=90)), random.integers(1, 40, 90), random.random(90)
    ends = mixtures[rows].cumsum(axis=1, dtype=float)
    expected = np.diff(np.floor(ends * (lengths[:, None] / ends[:, -1:]) + offsets[:, None]), prepend=0)
    counts = sparse.csr_array(whole_counts(mixtures, rows, lengths, offsets), (90, 7))
    np.testing.assert_array_equal(counts.toarray(), expected)
