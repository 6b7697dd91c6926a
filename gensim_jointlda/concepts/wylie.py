"""Tibetan headwords: the Wylie transliteration that many dictionaries use, and the form they cite verbs in."""

import re
from collections.abc import Sequence
from functools import cache

from ..common.extras import require

LANGUAGE = "bo"
TSHEG = "\u0f0b"
SCRIPT = re.compile("[\u0f40-\u0fbc]+(?:[\u0f0b\u0f0c][\u0f40-\u0fbc]+)*")
SYLLABLE = re.compile(
    r"(?:[gdbm']\.?)?[rls]?(?:tsh|[kctpzs]h|n[gy]|ts|dz|[kgcjtdnpbmwz'yrlsh])?[yrlw]?w?[aeiou]"
    r"(?:(?:ng|[gbm])s?|[dn'rls])?(?:'[aeiou](?:ng|[msr])?)*"
)
# Onsets that other languages in Latin letters hardly have.
CLUSTER = re.compile(r"'[^aeiou]|[gdbm][kgcjtdnpbmzs]|r[kgjtdnbm]|l[kgcjtdnpbh]|s[gdb]|[kpgm]h?y[aeiou]|tsh")


def is_wylie(words: Sequence[str]) -> bool:
    """Whether most of these words are Tibetan syllables in Latin letters."""
    syllables = " ".join(words[:: len(words) // 500 + 1]).lower().replace("/", " ").split()
    valid = [syllable for syllable in syllables if SYLLABLE.fullmatch(syllable)]
    return len(valid) > 0.8 * len(syllables) and sum(map(bool, map(CLUSTER.match, valid))) > 0.1 * len(valid)


def in_script(language: str, words: Sequence[str]) -> Sequence[str]:
    """Any language's words, converted if they are Tibetan in Wylie."""
    return to_tibetan(words) if language == LANGUAGE and is_wylie(words) else words


def stem(headword: str) -> str:
    """A headword without the ending that dictionaries cite verbs with and running text leaves off."""
    return headword[:-2] if headword.endswith(("\u0f0b\u0f54", "\u0f0b\u0f56")) else headword


def to_tibetan(words: Sequence[str]) -> list[str]:
    """The words in Tibetan script, with no final tsheg. Those that are not in ASCII stay as they are."""
    convert = cache(require("pyewts", "pyewts").pyewts().toUnicode)  # It is slow, and syllables are few.
    spaced = (" ".join(word.replace("’", "'").replace("/", " ").split()) for word in words)
    # Capitals inside a syllable spell Sanskrit. Others are only how the file was typed.
    plain = (word if re.search("[a-z][A-Z]", word) else word.lower() for word in spaced)
    return [TSHEG.join(map(convert, word.split())) if word.isascii() else word for word in plain]
