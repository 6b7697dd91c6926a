import gzip
import json
import math
import random
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import digamma

from gensim_jointlda import ConceptMap
from gensim_jointlda.concepts import translation_probabilities
from gensim_jointlda.concepts.alignment import SPARSE_PRIOR, TENSIONS, UNALIGNED_ODDS


def naive_probabilities(pairs):
    table, unaligned = None, None
    for tension in TENSIONS:
        counts, orphans = Counter(), Counter()
        for source, target in pairs:
            for j, word in enumerate(target):
                priors = [
                    math.exp(-tension * abs((i + 0.5) / len(source) - (j + 0.5) / len(target)))
                    for i in range(len(source))
                ]
                shares = [prior * (table[s, word] if table else 1) for prior, s in zip(priors, source, strict=True)]
                none = UNALIGNED_ODDS * sum(priors) * (unaligned[word] / unaligned.total() if unaligned else 1)
                orphans[word] += none / (sum(shares) + none)
                for s, share in zip(source, shares, strict=True):
                    counts[s, word] += share / (sum(shares) + none)
        counts = {pair: count for pair, count in counts.items() if count > 1e-4}
        rows = {s: [count for pair, count in counts.items() if pair[0] == s] for s, _ in counts}
        totals = {s: digamma(sum(row) + SPARSE_PRIOR * (len(row) + 1)) for s, row in rows.items()}
        table = Counter({(s, t): math.exp(digamma(n + SPARSE_PRIOR) - totals[s]) for (s, t), n in counts.items()})
        unaligned = orphans
    return {(s, t): count / sum(rows[s]) for (s, t), count in counts.items()}


@given(st.lists(st.tuples(*[st.lists(st.sampled_from("abcde"), min_size=1, max_size=6)] * 2), min_size=1, max_size=8))
def test_the_kernel_agrees_with_a_naive_aligner(pairs):
    found = {(s, t): p for s, t, p in translation_probabilities(*zip(*pairs, strict=True))}
    assert found == pytest.approx(naive_probabilities(pairs), abs=2e-3)


@pytest.mark.parametrize(("sentences", "length"), [(300, 8), (3, 2000)])
def test_a_planted_dictionary_is_recovered(sentences, length):
    generator = random.Random(0)
    ids = [generator.choices(range(40), k=length) for _ in range(sentences)] + [[]]
    english = ([f"E{n}" for n in row] for row in ids)
    spanish = ([f"s{row[i ^ 1]}" for i in range(len(row))] for row in ids)
    german = ([f"d{n}" for n in row] for row in ids)
    concepts = ConceptMap.from_parallel({"en": english, "es": spanish, "de": german})
    assert set(concepts.pairs("en", "es")) == {(f"e{n}", f"s{n}") for n in range(40)}
    assert len(concepts) == 3 * 40


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ({"en": [["a"]]}, {}, "two or more"),
        ({"en": [["a"]], "es": []}, {}, "1 and 0"),
        ({"en": [["a"]], "es": [[]]}, {}, "No sentence"),
        ({"en": ["a b"], "es": ["c d"]}, {}, "list of words"),
        ({"en": [[(0, 1)]], "es": [["a"]]}, {}, "list of words"),
        ({"en": [["a"]], "es": [["a"]]}, {"threshold": 2}, "threshold"),
    ],
)
def test_bad_input(sentences, options, message):
    with pytest.raises(ValueError, match=message):
        ConceptMap.from_parallel(sentences, **options)


def test_learned_pairs_are_in_muse(shared):
    def sentences(language):
        with gzip.open(shared / f"data/ntrex/{language}.jsonl.gz") as stream:
            return [re.findall(r"\w+", line) for row in stream for line in json.loads(row)["text"].split("\n")]

    muse = ConceptMap.from_file(shared / "data/dictionaries/muse.en-es.txt.gz", ("en", "es"))
    learned = ConceptMap.from_parallel({"en": sentences("en"), "es": sentences("es")}).pairs("en", "es")
    english, spanish = set(muse.words("en")), set(muse.words("es"))
    learned = [(en, es) for en, es in learned if en in english and es in spanish and en != es]
    assert len(learned) > 1000
    assert sum(es in muse.translations(en, "en", "es") for en, es in learned) > 0.75 * len(learned)
