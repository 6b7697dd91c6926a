"""simplemma's tables of forms, each loaded once for all preparations."""

import lzma
from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from ..._native.lemmas import LemmaTable

Lookup = Callable[[str], str | None]
RECENT_GUESSES = 1 << 16  # A guess is slow, and each use of a dictionary asks for the same ones.
_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs"}


class Lemmas(NamedTuple):
    """`listed` gives the lemma of a form that the table has with the same capitals. `guessed` also tries affixes."""

    listed: Lookup
    guessed: Lookup
    has_table: bool


@cache
def lemmas_for(language: str) -> Lemmas:
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _CODES.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return Lemmas(lambda form: None, lambda form: None, False)
    table = _table(code)
    tables: Any = SimpleNamespace(get_dictionary={code: table}.get)
    guess = DefaultStrategy(dictionary_factory=tables).get_lemma
    listed, guessed = table.get, lru_cache(RECENT_GUESSES)(partial(guess, lang=code))
    if code == "nl":  # Its table marks the parts of some compounds: `kilo_meter`.
        return Lemmas(partial(_unmarked, listed), partial(_unmarked, guessed), True)
    return Lemmas(listed, guessed, True)


def _table(code: str) -> Any:
    """simplemma's own loader takes 20 times the time and 10 times the memory, but reads whatever format it has."""
    from simplemma.strategies.dictionaries import dictionary_factory

    try:
        return LemmaTable(lzma.decompress((dictionary_factory.DATA_FOLDER / f"{code}.plzma").read_bytes()))
    except (AttributeError, OSError, ValueError, lzma.LZMAError):
        return dictionary_factory.DefaultDictionaryFactory().get_dictionary(code)


def _unmarked(look_up: Lookup, form: str) -> str | None:
    lemma = look_up(form)
    return lemma and lemma.replace("_", "")
