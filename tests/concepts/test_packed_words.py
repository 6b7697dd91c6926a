"""The compiled operations on words and pairs, against plain Python."""

import pickle
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda import ConceptMap
from gensim_jointlda.concepts.tables import Pairs, join, unique_pairs
from gensim_jointlda.concepts.words import Words, fold

# Each of these is folded in a way of its own, or composes with another.
AWKWARD = "aiqzZ`{ΣİȺß \t\xa0\xad\0\u0301\u0307\u0323\u0f40\u0f0b\u0f0d\u1100\u1161\u11a8가\u09c7\u09be\uf900𐐀\ud800_"
WORDS = st.lists(st.text(st.sampled_from(AWKWARD), max_size=5) | st.text("az", max_size=20) | st.text(), max_size=12)


@given(WORDS)
def test_words_behave_as_a_list_of_strings(words):
    packed = Words.of(words)
    assert list(packed) == [packed[place - len(words)] for place in range(len(words))] == words
    assert packed[::2] == words[::2] and pickle.loads(pickle.dumps(packed)) == packed
    assert list(packed.folded()) == list(map(fold, words))
    assert packed.containing("_가").tolist() == [place for place, word in enumerate(words) if {"_", "가"} & set(word)]


@pytest.mark.parametrize("template", ["{0}", "a{0}", "{0}{0}b", "E{0} x", "\u1100{0}", "가{0}", "\u0b92{0}\u0323"])
def test_every_character_is_folded_as_it_is_one_word_at_a_time(template):
    words = [template.format(chr(code)) for code in range(0x10500)]
    assert list(Words.of(words).folded()) == list(map(fold, words))


@pytest.mark.parametrize("count", [0, 1, 2, 64, 65, 5000, 400_000])
def test_words_are_sorted_numbered_and_found(count):
    rng = random.Random(count)
    starts = ["", "seven b", "eight by", "a start of sixteen bytes and more"]
    words = [rng.choice(starts) + "".join(rng.choices("\0az学𠀀", k=rng.randrange(12))) for _ in range(count)]
    ordered, ranks = Words.of(words).ranked()
    assert list(ordered) == sorted(set(words)) and list(ordered.take(ranks)) == words
    distinct, ids = Words.of(words).distinct()
    assert list(distinct) == list(dict.fromkeys(["", *words])) and list(distinct.take(ids)) == words
    assert ordered.find(Words.of([*words, "absent"])).tolist() == [*ranks.tolist(), -1]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.sampled_from([1.0, 1.0, 0.5]))), st.booleans())
def test_repeated_pairs_are_merged(rows, add):
    weights = {}
    for left, right, weight in rows:
        weights.setdefault((left, right), []).append(weight)
    merged = unique_pairs([Pairs(*np.array(rows).reshape(-1, 3).T)], add)
    assert list(zip(*merged, strict=True)) == [(*key, (sum if add else max)(weights[key])) for key in sorted(weights)]


@given(st.lists(st.integers(0, 6)), st.lists(st.integers(-1, 8)))
def test_a_join_has_every_two_equal_ids(keys, others):
    expected = [(i, j) for i, key in enumerate(keys) for j, other in enumerate(others) if key == other]
    assert list(zip(*join(np.array(keys), np.array(others)), strict=True)) == expected


def test_merging_again_and_again_takes_no_more_memory():
    concepts = ConceptMap([(f"word{n}", f"palabra{n}") for n in range(1000)], ("en", "es"))
    tracemalloc.start()
    for _ in range(12):
        concepts |= concepts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(concepts) == 1000 and peak < 2_000_000
