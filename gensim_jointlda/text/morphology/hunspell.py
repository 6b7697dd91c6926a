"""Candidate lemmas from a Hunspell spelling dictionary: the entries from which its affix rules make a word."""

import re
from pathlib import Path
from typing import Any

from ...common.extras import require

SUFFIXES = (".dic", ".aff")


class Hunspell:
    """An analyser for the pair of files NAME.dic and NAME.aff, given either."""

    def __init__(self, path: Path) -> None:
        for suffix in SUFFIXES:
            if not path.with_suffix(suffix).is_file():
                raise FileNotFoundError(
                    f"{path.with_suffix(suffix)} does not exist. A Hunspell dictionary is a .dic and an .aff file of "
                    "one name. If a saved model's have moved, call model.set_analyser(path)."
                )
        hunspell = require("spylls.hunspell", "spylls")
        try:
            dictionary = hunspell.Dictionary.from_files(str(path.with_suffix("")))
        except (ValueError, LookupError, TypeError, re.error) as error:
            raise ValueError(f"{path} is not a Hunspell dictionary that can be read ({error}).") from error
        if not dictionary.dic.words:
            raise ValueError(f"{path} has no words. Download or copy the dictionary again.")
        self._forms = dictionary.lookuper.good_forms

    def __call__(self, form: str) -> list[str]:
        # A capital finds names and German nouns as well as the word in lower case.
        return sorted({_lemma(found) for found in self._forms(form.capitalize(), compound_forms=False)})


def _lemma(found: Any) -> str:
    """The entry, or the stem that it names for an irregular form. Prefixes make new words, so they stay."""
    entry = found.in_dictionary
    stem = entry.data.get("st", [entry.stem])[0]
    if found.prefix and stem.startswith(found.prefix.strip):
        return str(found.prefix.add + stem[len(found.prefix.strip) :])
    return str(stem)
