"""Written forms in any script, and the one spelling by which each is known."""

import re
import unicodedata
from functools import cache

import regex

from .markup import HANDLE, LINK

HYPHENS = "-\u2010\u2011"
APOSTROPHES = "'’ʼ´`"
# Letters and digits that are words wherever they stand, and that have one spelling.
PLAIN_LETTER = "[A-Za-z0-9À-ÖØ-öø-ɏА-я]"
_UNSPACED = r"[[\p{L}\p{M}]&&[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]]"
_UNSPACED_LETTER = rf"[{_UNSPACED}&&\p{{L}}--\u02bc]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED_LETTER}]"
_TAIL = rf"[{_LETTER}\p{{M}}\u00ad\u200c\u200d\u2060]*"
# The mark of a Hebrew acronym, however it is typed, stands before its last letter or before a suffix.
_GERSHAYIM = """["״“”„]|['׳’]{2}"""
_IN_HEBREW = rf"(?<=[א-ת]\p{{M}}*)(?:(?:{_GERSHAYIM})(?=[א-ת](?:ים|ות|ית|יות|י|ל|ם)?\p{{M}}*(?![א-ת]))|׳(?=[א-ת]))"
_WORD = rf"{_LETTER}{_TAIL}(?:(?:{_IN_HEBREW}|['’´`·]){_LETTER}{_TAIL})*(?:(?<=[גזצץ])['׳’])?"
_FORMS = [
    rf"{_UNSPACED_LETTER}[{_UNSPACED_LETTER}\p{{M}}]*",
    r"(?:\p{Lu}\.){2,}|(?:(?:EE|AA|CC|FF|JJ|OO|RR|HH|UU)\.){2}|(?:\p{Ll}\.){2,}(?!\p{L})",
    r"\d+(?:[.,]\d+)+",
    r"[A-Za-z](?:\+\+|#)(?![A-Za-z0-9])|[A-Z]{1,3}&[A-Z]{1,3}(?![A-Za-z])",
    rf"{_WORD}(?:[\-\u2010\u2011](?={_LETTER}))?",
    # Any other sign ends a phrase. Hyphens and the Tibetan syllable dot only separate its words.
    r"[^\-\u2010\u2011\u05be\u0f0b\u0f0c\u200b\p{M}]",
]
_IS_TIDY = re.compile(f"{PLAIN_LETTER}+|[א-ת\u4e00-\u9fff]+").fullmatch
_MAY_BE_ADDRESS = re.compile(r"[@:]\S|\.\w\w").search
_IS_ADDRESS = regex.compile(LINK, regex.V1).fullmatch
# Width and ligature variants only: NFKC on everything would take Thai and Tibetan vowels apart.
_VARIANTS = re.compile("[\ufb00-\ufefe\uff00-\uffef]+")
# Hebrew points, Arabic vowel signs and stretching, Cyrillic stress marks, invisible hints for layout.
_OPTIONAL = re.compile(
    "[\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u00ad\u200d\u2060\ufe00-\ufe0f]"
    "|(?<=[\u0400-\u04ff])\u0301"
)
_QUOTES = re.compile(_GERSHAYIM)
_SIGNS = str.maketrans(dict.fromkeys(APOSTROPHES + "׳", "'") | dict.fromkeys(HYPHENS, "-"))
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_THOUSANDS = re.compile(r"(?<!^0)[.,](?=[0-9]{3}(?![0-9]))")


def split_forms(piece: str, special: str = "") -> list[str]:
    """The words and signs of a piece of text, as written. A word keeps its combining marks, and a hyphen to the next.

    `special` is a pattern for further forms, which comes first.
    """
    if piece.isascii() and piece.isalnum():
        return [piece]
    return _form_pattern(special, _MAY_BE_ADDRESS(piece) is not None).findall(piece)


@cache
def _form_pattern(special: str, addresses: bool) -> regex.Pattern[str]:
    return regex.compile("|".join(filter(None, [*([LINK, HANDLE] * addresses), special, *_FORMS])), regex.V1)


def is_word(form: str) -> bool:
    """Whether a form is a word or a number, not a sign or a web address."""
    return form.isalnum() or (form[0].isalnum() and not (_MAY_BE_ADDRESS(form) and _IS_ADDRESS(form)))


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def tidy(form: str) -> str:
    """A form in NFC with its capitals, without optional points, and with numbers written alike in all languages."""
    if form.isalnum() and (form.isascii() or _IS_TIDY(form)):
        return form
    if not form.isascii():
        form = _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), form)
        form = _OPTIONAL.sub("", unicodedata.normalize("NFC", form))
        form = _FOREIGN_DIGIT.sub(lambda found: str(int(found[0])), form)
    if not form.isascii() or "'" in form or "`" in form:
        form = _QUOTES.sub('"', form).translate(_SIGNS)
    form = form.rstrip("-")
    if form[:1].isdigit() and is_number(form):
        return _THOUSANDS.sub("", form).replace(",", ".")
    return form


def key_of(word: str) -> str:
    """What a tidy word in lower case is matched by: `_` joins its parts, and `ß` is `ss`."""
    return word.replace("-", "_").replace(" ", "_").replace("\u200c", "").replace("ß", "ss").replace("i\u0307", "i")


def spell(form: str) -> str:
    """The key of a form, in a language that has no spelling rules of its own."""
    return key_of(tidy(form).lower())
