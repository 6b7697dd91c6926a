"""The names of several words and the collocations of a corpus."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import compress

import numpy as np

from ..._native.tokens import numbered
from ..rules import Rules
from .evidence import Case, Evidence

SAMPLE_FORMS = 1_500_000
LONGEST_NAME, LONGEST_COLLOCATION, LONGEST_IN_SYLLABLES = 5, 3, 6
FEWEST_NAMES, FEWEST_COLLOCATIONS = 3, 8
# A collocation has at least this many different words before it and after it. Boilerplate has one, and so has a part
# of a longer phrase.
FEWEST_NEIGHBOURS = 4
# The least share of its rarest word's uses that a name has, and of the geometric mean of its words' uses that a
# collocation has. Reading the lists for news in four languages, loose pairs such as `last year` begin below these.
NAME_COHESION, COHESION, SYLLABLE_COHESION = 0.4, 0.22, 0.3
CONNECTORS = frozenset("of de del della di da do dos du des la le van von der al el bin ibn ben d' l'".split())  # noqa: SIM905


class PhraseFinder:
    """Finds phrases in an even sample of a corpus.

    `forms` has the number of the form at each place, and `words` the number of its key. `is_name` says which forms the
    corpus reads as names.
    """

    def __init__(self, evidence: Evidence, words: Sequence[str], keys: list[str], is_name: np.ndarray) -> None:
        blocks = evidence.form_blocks
        share = min(1, SAMPLE_FORMS / sum(map(len, blocks)))
        self.forms = np.concatenate([np.append(block[: int(len(block) * share)], np.intc(0)) for block in blocks])
        self._keys_of_forms = numbered(keys, {"": 0})
        self.words = self._keys_of_forms.take(self.forms)
        self._evidence, self._words_of_forms, self._is_name = evidence, words, is_name

    def names(self, rules: Rules) -> Iterator[tuple[int, ...]]:
        """The forms of each run of capitals that is frequent, and that its words seldom stand outside."""
        evidence, words = self._evidence, self.words
        written = evidence.number_of_form.take(self.forms)
        weights = evidence.capital_weigher(written)
        is_inside, tells = weights >= 1, weights > 0
        del weights
        is_capital = (evidence.case[written] >= Case.CAPITAL) & (words > 0) & (is_inside | self._is_name[self.forms])
        is_capital &= ~evidence.is_function_word[written] | self._is_name[self.forms]
        is_connector = evidence.where(CONNECTORS)[written] & np.roll(is_capital, 1) & np.roll(is_capital, -1)
        if rules.capital_nouns:  # Any two nouns can have `der` between them.
            is_connector &= ~evidence.is_function_word[written]
        with_firsts = is_capital | (tells & np.roll(is_inside, -1) & (words > 0))
        uses = np.bincount(words[with_firsts], minlength=words.max() + 1).tolist()
        runs = self._runs(with_firsts) | self._runs(is_capital) | self._runs(is_capital | is_connector)
        found: dict[tuple[int, ...], int] = {}
        for run, (count, forms) in sorted(runs.items(), key=lambda item: len(item[0])):
            rarest = min(uses[word] or np.inf for word in run)
            for size in range(2, len(run)):
                # `President Barack Obama` is a name and one more word, however rare `Barack` is elsewhere.
                for inner, rest in ((run[:size], run[size:]), (run[-size:], run[:-size])):
                    if inner in found:
                        rarest = max(rarest, min(found[inner] + count, *(uses[word] or np.inf for word in rest)) * 1.5)
            if count >= NAME_COHESION * rarest:
                found[run] = count
                yield forms

    def collocations(self, rules: Rules) -> Iterator[tuple[int, ...]]:
        """The forms of each sequence that is frequent, is much of its words' use, and stands in varied places."""
        words, size = self.words, int(self.words.max()) + 1
        uses = np.bincount(words)
        is_used = ((uses >= FEWEST_COLLOCATIONS) & (np.arange(size) > 0)).take(words)
        tests = (rules.begins_collocation, rules.ends_collocation, lambda word: type(word) is str)
        begins, ends, is_token = (self._passing(test, uses >= FEWEST_COLLOCATIONS) for test in tests)
        places = np.flatnonzero(begins & is_used)
        grams, found = words[places].astype(np.int64), set()
        for length in range(2, (LONGEST_IN_SYLLABLES if rules.lexicon_segments else LONGEST_COLLOCATION) + 1):
            goes_on = is_used[length - 1 :][places]
            places = places[goes_on]
            grams = grams[goes_on] * size + words[length - 1 :][places]
            _, grams, counts = np.unique(grams, return_inverse=True, return_counts=True)
            is_frequent = (counts >= FEWEST_COLLOCATIONS)[grams]
            places, grams = places[is_frequent], grams[is_frequent]
            columns = [(words[shift:][places], is_token[shift:][places]) for shift in range(length)]
            if rules.lexicon_segments:  # Most syllables are part of many words.
                least = SYLLABLE_COHESION * reduce(np.minimum, (uses[own] for own, _ in columns))
            else:
                total = sum(np.log(uses[own]) * counted for own, counted in columns)
                least = COHESION * np.exp(total / sum(counted for _, counted in columns))
            chosen = (counts[grams] >= least) & ends[length - 1 :][places]
            for place, forms in self._varied(places[chosen], grams[chosen], length):
                gram = tuple(words[place : place + length].tolist())
                # A collocation and one more word would take some of its uses away from it.
                if not any(gram[:cut] in found or gram[-cut:] in found for cut in range(2, length)):
                    found.add(gram)
                    yield forms

    def _passing(self, test: Callable[[str], bool], is_tested: np.ndarray) -> np.ndarray:
        """The places whose word passes a test. `is_tested` says which keys' words are worth it."""
        found = np.isin(self._keys_of_forms, np.flatnonzero(is_tested))
        found[found] = list(map(test, compress(self._words_of_forms, found.tolist())))
        return found.take(self.forms)

    def _varied(self, places: np.ndarray, grams: np.ndarray, length: int) -> Iterator[tuple[int, tuple[int, ...]]]:
        """One place and the usual forms of each sequence that has varied neighbours."""
        order = np.argsort(grams, kind="stable")
        for own in np.split(places[order], np.flatnonzero(np.diff(grams[order])) + 1) if len(places) else ():
            if all(_is_varied(self.words[own + shift].tolist()) for shift in (-1, length)):
                uses = Counter(map(tuple, self.forms[own[:200, None] + np.arange(length)].tolist()))
                yield int(own[0]), uses.most_common(1)[0][0]

    def _runs(self, is_part: np.ndarray) -> dict[tuple[int, ...], tuple[int, tuple[int, ...]]]:
        """For the words of each frequent run of places: how often it occurs, and its first forms."""
        edges = np.flatnonzero(np.diff(is_part, prepend=False, append=False)).reshape(-1, 2)
        sizes = edges[:, 1] - edges[:, 0]
        runs = {}
        for size in range(2, LONGEST_NAME + 1):
            places = edges[sizes == size, :1] + np.arange(size)
            found, firsts, counts = np.unique(self.words[places], axis=0, return_index=True, return_counts=True)
            for run in np.flatnonzero(counts >= FEWEST_NAMES):
                runs[tuple(found[run].tolist())] = int(counts[run]), tuple(self.forms[places[firsts[run]]].tolist())
        return runs


def _is_varied(neighbours: list[int]) -> bool:
    """Whether these are several different words, of which none nearly always comes."""
    counts = Counter(neighbours)
    return len(counts) >= FEWEST_NEIGHBOURS and max(counts[word] for word in counts if word) < 0.8 * len(neighbours)
