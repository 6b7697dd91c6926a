import asyncio
from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from gensim_jointlda.arrays.workspace import Workspace
from gensim_jointlda.engine.cluster.exchange import Exchange, WorkerLostError
from gensim_jointlda.engine.cluster.pieces import Piece, add_to, added, count_tables, joined
from gensim_jointlda.engine.counts import ConceptCounts


def add_up(tables_of_workers):
    """Return each worker's sum, and the messages and bytes that each sent. Messages arrive in any order."""
    messages, sizes, random = Counter(), Counter(), np.random.default_rng(0)

    def sender(source):
        async def send(rank, label, pieces):
            messages[source] += 1
            sizes[source] += sum(piece.values.nbytes for piece in pieces)
            await asyncio.sleep(random.random() / 1000)
            workers[rank].receive(label, pieces)

        return send

    async def run():
        return await asyncio.gather(*map(Exchange.add_up, workers, tables_of_workers))

    workers = [Exchange(rank, len(tables_of_workers), sender(rank)) for rank in range(len(tables_of_workers))]
    return asyncio.run(run()), messages, sizes


def tables_of(seed):
    random = np.random.default_rng(seed)
    dense, few = (
        random.integers(-120, 120, (53, 7)),
        random.integers(-9, 9, (40, 300)) * (random.random((40, 300)) < 0.02),
    )
    return [dense, few, sparse.csr_array(few), dense * (seed % 2), dense[:1] << 40]


@pytest.mark.parametrize("workers", [1, 2, 3, 10, 11, 23, 103])
def test_every_worker_gets_the_plain_sum(workers):
    given = [tables_of(seed) for seed in range(workers)]
    sums = add_up(given)[0]
    for number, tables in enumerate(zip(*given, strict=True)):
        expected = sparse.csr_array(sum(tables)).toarray()
        for pieces in (sums[0], sums[workers // 2], sums[-1]):
            np.testing.assert_array_equal(joined(pieces, number).toarray(), expected)


def test_a_hundred_workers_each_send_the_table_twice():
    table = np.ones((1000, 20), np.int32)
    _, messages, sizes = add_up([[table]] * 100)
    assert set(messages.values()) == {36} and max(sizes.values()) < 2 * table.size


@pytest.mark.parametrize(
    ("value", "dtype"), [(127, "i1"), (-128, "i1"), (128, "i2"), (-129, "i2"), (32_768, "i4"), (2**31 - 1, "i4")]
)
def test_pieces_are_narrow_and_their_sums_do_not_overflow(value, dtype):
    for cells in (np.full((2, 3), value), np.eye(2, 300, 298, dtype=np.int64) * value):
        piece = Piece.of(0, range(2), cells)
        assert piece.values.dtype == dtype and piece.values.size == np.count_nonzero(cells)
        np.testing.assert_array_equal(sparse.csr_array(added([piece] * 3)).toarray(), 3 * cells)


@pytest.mark.parametrize("filled", [0.01, 0.3])
def test_changes_reach_dense_and_listed_rows(filled):
    random = np.random.default_rng(0)
    tables = (random.random((2, 30, 300)) < filled) * random.choice([1, 1, 200], (30, 1))
    before, after = (ConceptCounts(tables.sum(axis=2).max(axis=0), 300, Workspace()) for _ in tables)
    for counts, table in zip((before, after), map(sparse.csr_array, tables), strict=True):
        counts.add(table.indptr.astype(np.int64), table.indices, table.data)
    assert before.has_lists and before.dense_cells
    nothing = count_tables(before.copy(), before)
    add_to(before, add_up([count_tables(after, before), nothing, nothing])[0][0])
    np.testing.assert_array_equal(before.matrix().toarray(), tables[1])


def test_closing_ends_the_wait_for_a_lost_worker():
    async def run():
        async def send(*_):
            asyncio.get_running_loop().call_later(0.01, exchange.close)

        exchange = Exchange(0, 2, send)
        await exchange.add_up([np.ones((4, 4), np.int32)])

    with pytest.raises(WorkerLostError):
        asyncio.run(run())
