"""A model's own copy of a user's `Dictionary`."""

import copy
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

from ..arrays.bags import MOST_WORDS

if TYPE_CHECKING:
    from gensim.corpora import Dictionary

UNUSED = "<unused {}>"


class Vocabulary(dict[int, str]):
    """The words in order, with the attributes of a `Dictionary`. A loaded model has these, and so needs no gensim."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        super().__init__(enumerate(words))
        self.token2id = dict(zip(words, self, strict=True))
        if len(self.token2id) < len(words):
            repeated = next(word for number, word in enumerate(words) if self.token2id[word] != number)
            raise ValueError(f"id2word gives {repeated!r} more than one id. Give each word one.")
        self.dfs: dict[int, int] = {}
        self.cfs: dict[int, int] = {}
        self.num_docs = self.num_pos = self.num_nnz = 0

    @property
    def id2token(self) -> dict[int, str]:
        return self


def copy_dictionary(id2word: Any, name: str) -> "Dictionary":
    """Copy any mapping of ids to words into a `Dictionary` whose `id2token` is complete and in order."""
    from gensim.corpora import Dictionary, HashDictionary

    if isinstance(id2word, Dictionary):
        known = {number: word for word, number in id2word.token2id.items()}
    elif isinstance(id2word, HashDictionary):
        known = {n: "/".join(sorted(id2word.id2token.get(n) or [UNUSED.format(n)])) for n in range(len(id2word))}
    elif hasattr(id2word, "keys") and all(isinstance(key, Integral) for key in id2word.keys()):  # noqa: SIM118
        known = dict(id2word.items() if hasattr(id2word, "items") else id2word.iteritems())
    else:
        raise ValueError(f"id2word for {name} must be a gensim Dictionary or a mapping from ids to words.")
    if not known:
        raise ValueError(
            f"The vocabulary of {name} is empty. On a small corpus, filter_extremes() with its defaults removes every "
            "word: try no_below=1 and no_above=1. Give the Dictionary itself, not its id2token, which starts empty."
        )
    if min(known) < 0 or max(known) >= MOST_WORDS:
        raise ValueError(
            f"Word ids must run from 0 to at most {MOST_WORDS - 1:,}. Call compactify() on the Dictionary."
        )
    dictionary = dictionary_of([str(known.get(number, UNUSED.format(number))) for number in range(max(known) + 1)])
    if isinstance(id2word, Dictionary | Vocabulary):
        for statistic in ("dfs", "cfs", "num_docs", "num_pos", "num_nnz"):
            setattr(dictionary, statistic, copy.copy(getattr(id2word, statistic)))
    return dictionary


def dictionary_of(words: Sequence[str]) -> "Dictionary":
    """Number the words in order."""
    from gensim.corpora import Dictionary

    dictionary, vocabulary = Dictionary(), Vocabulary(words)
    dictionary.id2token, dictionary.token2id = dict(vocabulary), vocabulary.token2id
    return dictionary


def numbered_words(size: int) -> "Dictionary":
    """Stand in for a missing `id2word`, as in gensim."""
    return dictionary_of(list(map(str, range(size))))


def words_of(dictionary: "Dictionary | Vocabulary") -> list[str]:
    """List the words in the order of their ids."""
    return list(dictionary.id2token.values())


def check_extends(new: Mapping[int, str], words: Sequence[str], name: str) -> None:
    """Raise unless old bags of words keep their meaning."""
    for number, word in enumerate(words):
        if new.get(number) != word:
            raise ValueError(
                f"The new id2word for {name} does not give {word!r} its id {number}. To add words, call "
                "add_documents(texts, prune_at=None) on the Dictionary that the model was trained with, and do not "
                "filter it; or give the texts to update_texts()."
            )
