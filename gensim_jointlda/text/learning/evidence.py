"""Where each written form of a corpus stands: after an article, inside a sentence, among capitals."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ..._native.capitals import Trait, capital_weights
from ..._native.tokens import numbered
from ...common.threads import on_threads
from ..word_cache import WordCache
from ..words import Piece
from .stream import FormStream

SENTENCE_ENDS = ".!?:|…\n。"
INNER_SIGNS = ",;(/&%"  # A capital after any other sign may begin a sentence or a quotation.
# A capital in a line whose content words all have one counts this much, so that a few uses in lower case outweigh many.
HEADLINE_WEIGHT = 0.1
# Running text has a capital on up to a quarter of its content words. A larger corpus with over this share is in
# title case, and its headlines tell nothing.
TITLE_CASE_SHARE, TITLE_CASE_WORDS = 0.7, 300


class Case:
    """How a form is written. The members of an enum would be slower to look up and to compare with arrays."""

    SIGN = 0
    NONE = 1  # A number, or a script without capitals.
    LOWER = 2
    CAPITAL = 3
    UPPER = 4


class Evidence:
    """Counts over a corpus. Forms that have the same tidy spelling are one written form.

    Each array has a value for each of `written`.
    """

    def __init__(self, stream: FormStream, cache: WordCache) -> None:
        self.forms: Sequence[Piece] = stream.forms
        self._stream, self._rules = stream, cache.rules
        numbers: dict[str, int] = {}
        texts = [form if isinstance(form, str) else form.text for form in self.forms]
        spellings = list(map(cache.written, texts))
        # A sign is told apart from the words by a space before it.
        signed = [written or " " + text[:1] for written, text in zip(spellings, texts, strict=True)]
        self.number_of_form = numbered(signed, numbers)
        self.written, self.numbers = list(numbers), numbers
        self.keys = list(map(cache.rules.key, self.written))
        self.case = np.fromiter(map(_case, self.written), np.int8, len(numbers))
        self._numbers_of_keys: dict[str, int] = {}
        self._key_numbers = numbered(self.keys, self._numbers_of_keys)
        self.is_function_word = self.where(cache.function_words)
        self.form_counts = np.zeros(len(texts), np.int64)
        for block in stream.blocks:
            self.form_counts += np.bincount(block, minlength=len(texts))
        self.counts = self.count(self.number_of_form, self.form_counts)

    def total(self, counts_of: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The sum over the corpus of a value for each written form. `counts_of` gets blocks of their numbers."""
        stream, numbers = self._stream, self.number_of_form
        return sum(
            on_threads(lambda block: counts_of(numbers.take(block)), stream.blocks, stream.workers), 0 * self.counts
        )

    @property
    def form_blocks(self) -> list[np.ndarray]:
        return self._stream.blocks

    def where(self, keys: frozenset[str]) -> np.ndarray:
        """Which written forms have one of these keys."""
        return np.isin(self._key_numbers, [self._numbers_of_keys.get(key, -1) for key in keys])

    def count(self, block: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """How often each written form is in a block, or the sum of its `weights` there."""
        return np.bincount(block, weights, len(self.written))

    @cached_property
    def capital_weigher(self) -> Callable[[np.ndarray], np.ndarray]:
        """Tells how far a capital at each place of a block shows a name."""
        return partial(
            capital_weights, traits=self._traits(), in_headline=self._headline_weight(), at_start=HEADLINE_WEIGHT
        )

    @cached_property
    def capitals(self) -> np.ndarray:
        """How often each form has capitals that show a name."""
        weigh = self.capital_weigher
        return self.total(lambda block: self.count(block, weigh(block)))

    @cached_property
    def noun_uses(self) -> np.ndarray:
        """How often each form stands between an article and a function word or a sign, as hardly any verb can."""
        is_article = self.where(self._rules.grammar.articles)
        closes = self.is_function_word | self._signs(".,\n")
        return self.total(lambda block: self.count(block[1:-1][is_article.take(block[:-2]) & closes.take(block[2:])]))

    def _is_common_word(self) -> np.ndarray:
        rules, found = self._rules, self.case == Case.CAPITAL
        capitalised = map(self.written.__getitem__, np.flatnonzero(found).tolist())
        found[found] = [
            bool(rules.lemmas.listed(word.lower())) and not rules.is_listed_name(word) for word in capitalised
        ]
        return found

    def _headline_weight(self) -> float:
        counts = self.counts * ~self.is_function_word
        capitals, words = counts[self.case >= Case.CAPITAL].sum(), counts[self.case >= Case.LOWER].sum()
        is_title_case = words > TITLE_CASE_WORDS and capitals > TITLE_CASE_SHARE * words
        return 0.0 if is_title_case and not self._rules.capital_nouns else HEADLINE_WEIGHT

    def _traits(self) -> np.ndarray:
        traits = {
            Trait.LOWER: self.case == Case.LOWER,
            Trait.CAPITAL: self.case == Case.CAPITAL,
            Trait.UPPER: self.case == Case.UPPER,
            Trait.CONTENT: ~self.is_function_word,
            Trait.ENDS_SENTENCE: self._signs(SENTENCE_ENDS),
            Trait.CONTINUES: (self.case != Case.SIGN) | self._signs(INNER_SIGNS),
            Trait.COMMON: False if self._rules.capital_nouns else self._is_common_word(),
        }
        return np.asarray(sum(int(trait) * has for trait, has in traits.items()), np.uint8)

    def _signs(self, signs: str) -> np.ndarray:
        return np.isin(np.arange(len(self.written)), [self.numbers.get(" " + sign, -1) for sign in signs])


def _case(written: str) -> int:
    if written[0] == " ":
        return Case.SIGN
    if written.islower():
        return Case.LOWER
    if written.isupper() and len(written) > 1:
        return Case.UPPER
    return Case.NONE if written == written.lower() else Case.CAPITAL
