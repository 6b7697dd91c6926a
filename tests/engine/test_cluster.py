import os
from operator import methodcaller

import numpy as np
import psutil
import pytest
from engine_support import assert_same_model, bilingual_problem, lda_corpus, make_sampler
from gensim.corpora import MmCorpus
from scipy import sparse

from gensim_jointlda import JointLdaModel, Shards
from gensim_jointlda.arrays.bags import Bags
from gensim_jointlda.arrays.workspace import Workspace
from gensim_jointlda.engine import local
from gensim_jointlda.engine.chain import Chain
from gensim_jointlda.engine.cluster import fleet
from gensim_jointlda.engine.cluster.driver import ClusterSampler
from gensim_jointlda.engine.cluster.fleet import Fleet
from gensim_jointlda.engine.cluster.sources import divide, forget_parts
from gensim_jointlda.engine.cluster.station import STATIONS
from gensim_jointlda.engine.layout import Layout
from gensim_jointlda.engine.local import LocalSampler
from gensim_jointlda.engine.rows import Rows
from gensim_jointlda.engine.sampler import Sweep

distributed = pytest.importorskip("distributed")

PROBLEM = bilingual_problem(documents=800) | {"sweeps": 75}
OPTIONS = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
# Each worker would count the whole process against its share of the memory, and pause for good.
IN_PROCESS = {"processes": False, "protocol": "tcp", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}


@pytest.fixture(scope="module")
def client():
    with distributed.LocalCluster(**OPTIONS) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def model(client):
    return JointLdaModel(**PROBLEM, client=client)


def naive_exchange(samplers, counts, totals):
    """Add each sampler's changes to dense tables, and write those back into every sampler."""
    own = [sampler.counts.matrix().toarray() for sampler in samplers]
    counts, totals = counts + sum(table - counts for table in own), totals + sum(s.totals - totals for s in samplers)
    for sampler, table in zip(samplers, own, strict=True):
        steps = sparse.csr_array(counts - table)
        sampler.counts.add(steps.indptr.astype(np.int64), steps.indices, steps.data)
        sampler.totals[:] = totals
    return counts, totals


@pytest.mark.parametrize("topics", [6, 300])
def test_three_shards_on_two_workers_equal_a_naive_exchange(client, topics):
    def tokens_by_language(counts, groups):
        return np.array([counts[own].sum(axis=0) for own in groups])

    corpora = [lda_corpus(90, 40, 200, 6, seed) for seed in (0, 1)]
    pairs = [(word, word // 2) for word in range(100)]
    whole = make_sampler(corpora, (200, 200), pairs, topics, normalised=True)
    edges, active, priors = whole.edges, whole.active, (whole.alphas, whole.word_prior)
    assert whole.counts.has_lists == (topics == 300) and whole.counts.dense_cells
    shards = divide([Bags.read(corpus, 200) for corpus in corpora], whole.layout.rows.groups, 3)
    naive = []
    for sources, seed in zip(shards, np.random.SeedSequence(5).generate_state(3, np.uint64).tolist(), strict=True):
        bags = [source.part.bags(200) for source in sources]
        rows = Rows([part.lengths for part in bags], [np.arange(30), np.arange(30, 60)], whole.alphas)
        naive.append(LocalSampler(Layout(bags, rows, edges, Workspace()), *priors, True, seed, 1, Workspace()))
        naive[-1].connect(edges, active)
    counts, totals = naive_exchange(naive, 0, 0)

    cluster = ClusterSampler(client, shards, *priors, True, 5, Workspace())
    cluster.connect(edges, active)
    u = cluster.u.copy()
    for _ in range(3):
        for sampler in naive:
            sampler.u[:] = u
        likelihoods = [sampler.sweep(Sweep(measure=True)) for sampler in naive]
        counts, totals = naive_exchange(naive, counts, totals)
        assert cluster.sweep(Sweep(measure=True)) == pytest.approx(np.sum(likelihoods, axis=0))
        for sampler in (*naive, cluster):
            sampler.refresh_normaliser()
            sampler.remember()
        u = naive[0].u.copy()

    np.testing.assert_array_equal(cluster.counts.matrix().toarray(), counts)
    np.testing.assert_array_equal(cluster.totals, totals)
    np.testing.assert_array_equal(cluster.u, u)
    np.testing.assert_array_equal(cluster.edge_tokens(), sum(sampler.edge_tokens() for sampler in naive))
    order = np.argsort(np.concatenate([source.groups for sources in shards for source in sources]))
    for read in (lambda sampler: (sampler.word_counts(), sampler.group_counts()), methodcaller("mean_counts")):
        words, groups = zip(*map(read, naive), strict=True)
        for found, expected in zip(read(cluster), (sum(words), sparse.vstack(groups, "csr")[order]), strict=True):
            np.testing.assert_allclose(found.toarray(), expected.toarray(), rtol=1e-6)
    by_language = [cluster.group_counts()[own].sum(axis=0) for own in whole.layout.rows.groups]
    np.testing.assert_array_equal(cluster.sum_over_groups(tokens_by_language), by_language)
    cluster.fleet.close()


def test_the_model_follows_the_shards_and_not_the_workers(client):
    corpus = {language: Shards(bows[part::11] for part in range(11)) for language, bows in PROBLEM["corpus"].items()}
    problem = PROBLEM | {"corpus": corpus, "sweeps": 4}
    options = IN_PROCESS | {"n_workers": 11}
    with distributed.LocalCluster(**OPTIONS | options) as many, distributed.Client(many, set_as_default=False) as other:
        assert_same_model(JointLdaModel(**problem, client=other), JointLdaModel(**problem, client=client))
        assert not STATIONS


def test_the_driver_fetches_counts_only_for_snapshots(client, monkeypatch):
    ask_one, step, fetched, sweeps = Fleet.ask_one, Chain.step, [], []
    monkeypatch.setattr(Chain, "step", lambda chain: (sweeps.append(chain.schedule), step(chain)))
    monkeypatch.setattr(Fleet, "ask_one", lambda *given: (fetched.append(len(sweeps)), ask_one(*given))[1])
    JointLdaModel(PROBLEM["corpus"]["en"], num_topics=6, alpha=0.1, eta=0.01, sweeps=40, client=client)
    assert fetched[0] == 0 and min(fetched[1:]) > sweeps[0].burn_in


def test_a_cluster_fits_as_well_as_one_machine(model):
    held_out = {language: lda_corpus(400, 40, 200, 6, seed=9) for language in ("en", "es")}
    assert model.perplexity(held_out) == pytest.approx(JointLdaModel(**PROBLEM).perplexity(held_out), rel=0.01)
    for language, corpus in PROBLEM["corpus"].items():
        assert np.abs(model.training_topics(language) - model.infer(corpus, language)).mean() < 0.03
    assert model.topic_token_counts().sum() == pytest.approx(2 * 800 * 40)


def test_documents_are_averaged_only_if_one_machine_would(monkeypatch):
    """Each shard is below the limit, and the two together are above it."""
    monkeypatch.setattr(local, "MOST_AVERAGED_ENTRIES", 800 * 6 - 1)
    with distributed.LocalCluster(**OPTIONS | IN_PROCESS) as cluster:
        model = JointLdaModel(PROBLEM["corpus"]["en"], 6, sweeps=30, client=cluster.scheduler_address)
    counts = model.result.part(model.languages[0]).document_counts
    assert not (counts.data % 1).any() and counts.sum() == 800 * 40


def test_workers_read_their_own_files(client, model, tmp_path):
    corpus = {}
    for language, bows in PROBLEM["corpus"].items():
        paths = [str(tmp_path / f"{language}{half}.mm") for half in (0, 1)]
        for path, part in zip(paths, (bows[:400], bows[400:]), strict=True):
            MmCorpus.serialize(path, part)
        corpus[language] = Shards(map(MmCorpus, paths))
    assert_same_model(JointLdaModel(**PROBLEM | {"corpus": corpus}, client=client.scheduler.address), model)


def test_labels_links_learned_priors_and_updates(client):
    links = {"en": [*range(20), *[None] * 780], "es": [*[None] * 780, *range(20)]}
    labels = {"en": [None] * 790 + ["a", "b"] * 5}
    model = JointLdaModel(**PROBLEM | {"sweeps": 40}, links=links, labels=labels, alpha="auto", client=client)
    english, spanish = (model.result.part(language).document_counts.toarray() for language in ("en", "es"))
    np.testing.assert_array_equal(english[:20], spanish[780:])
    assert not english[790::2, 1].any() and not english[791::2, 0].any() and len(set(model.alpha)) == 6
    model.update({"es": PROBLEM["corpus"]["es"][:50]}, sweeps=5, client=client)
    assert len(model.training_topics("es")) == 850


def test_translations_in_different_shards_are_refused(client):
    corpus = {language: Shards([bows[:400], bows[400:]]) for language, bows in PROBLEM["corpus"].items()}
    links = {"en": ["a"] + [None] * 799, "es": [None] * 799 + ["a"]}
    with pytest.raises(ValueError, match="different Shards"):
        JointLdaModel(**PROBLEM | {"corpus": corpus}, links=links, client=client)


def test_an_error_on_a_worker_reaches_the_caller(client, tmp_path, monkeypatch):
    paths, start = [str(tmp_path / f"{part}.mm") for part in (0, 1)], Fleet._start
    for path in paths:
        MmCorpus.serialize(path, PROBLEM["corpus"]["en"][:50])

    def start_without_a_file(fleet):
        os.remove(paths[1])
        client.run(forget_parts)
        start(fleet)

    monkeypatch.setattr(Fleet, "_start", start_without_a_file)
    with pytest.raises(FileNotFoundError, match="1.mm"):
        JointLdaModel(Shards(map(MmCorpus, paths)), num_topics=2, client=client)


@pytest.mark.parametrize("rank", [0, 1])
def test_a_killed_worker_costs_time_but_not_the_result(client, model, monkeypatch, caplog, rank):
    """The first worker dies between two orders, and the second in the middle of an exchange."""
    client.wait_for_workers(2)
    step, (address, pid) = Chain.step, sorted(client.run(os.getpid).items())[rank]

    def die_in_the_next_exchange():
        from gensim_jointlda.engine.cluster.exchange import Exchange

        Exchange.receive = lambda *_: os._exit(1)

    def killing_step(chain):
        if chain.schedule.done == 62:
            client.run(die_in_the_next_exchange, workers=[address]) if rank else psutil.Process(pid).kill()
        step(chain)

    monkeypatch.setattr(Chain, "step", killing_step)
    assert_same_model(JointLdaModel(**PROBLEM, client=client), model)
    assert "lost a worker" in caplog.text


def test_the_others_take_over_from_a_worker_that_never_returns(client, model, monkeypatch):
    client.wait_for_workers(2)
    step = Chain.step

    def retiring_step(chain):
        if chain.schedule.done == 30:
            client.retire_workers([max(client.nthreads())], close_workers=True)
        step(chain)

    monkeypatch.setattr(Chain, "step", retiring_step)
    monkeypatch.setattr(fleet, "WAIT_FOR_REPLACEMENT", 0)
    assert_same_model(JointLdaModel(**PROBLEM, client=client), model)
    assert len(client.nthreads()) == 1
