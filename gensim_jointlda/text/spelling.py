"""Written forms in any script, and the one spelling by which each is known."""

import re
import unicodedata

import regex

_UNSPACED = r"[[\p{L}\p{M}]&&[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]]"
_UNSPACED_LETTER = rf"[{_UNSPACED}&&\p{{L}}--\u02bc]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED_LETTER}]"
_TAIL = rf"[{_LETTER}\p{{M}}\u00ad\u200c\u200d\u2060]*"
_INNER_SIGN = r"""(?:['’·]|(?<=\p{Hebrew})["״׳](?=\p{Hebrew}))"""
_ADDRESS = r"(?:https?://|www\.)[!-~]+|[A-Za-z0-9._+\-]{1,64}@[A-Za-z0-9\-]{1,64}\.[A-Za-z0-9.\-]+"
_PLAIN_FORM = regex.compile(
    "|".join(
        [
            rf"{_UNSPACED_LETTER}[{_UNSPACED_LETTER}\p{{M}}]*",
            r"(?:\p{Lu}\.){2,}",
            r"\d+(?:[.,]\d+)+",
            rf"{_LETTER}{_TAIL}(?:{_INNER_SIGN}{_LETTER}{_TAIL})*",
            # Any other sign ends a phrase. Hyphens and the Tibetan syllable dot only separate its words.
            r"[^\-\u2010\u2011\u05be\u0f0b\u0f0c\u200b\p{M}]",
        ]
    ),
    regex.V1,
)
_FORM = regex.compile(f"{_ADDRESS}|{_PLAIN_FORM.pattern}", regex.V1)
_IS_ADDRESS = re.compile(_ADDRESS)
# Width and ligature variants only: NFKC on everything would take Thai and Tibetan vowels apart.
_VARIANTS = re.compile("[\ufb00-\ufefe\uff00-\uffef]+")
# Hebrew points and abbreviation signs, Arabic vowel signs and stretching, invisible hints for layout.
_OPTIONAL = re.compile(
    '[\u0591-\u05bd\u05bf-\u05c7"\u05f3\u05f4\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed'
    "\u00ad\u200d\u2060\ufe00-\ufe0f]|(?<=[\u05d0-\u05ea])['’]|(?<=i)\u0307"
)
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_THOUSANDS = re.compile(r"(?<!^0)[.,](?=[0-9]{3}(?![0-9]))")


def split_forms(piece: str) -> list[str]:
    """The words and signs of a piece of text, as written. Combining marks stay with their letters."""
    if piece.isascii() and piece.isalnum():
        return [piece]
    return (_FORM if "@" in piece or "://" in piece or "www." in piece else _PLAIN_FORM).findall(piece)


def is_word(form: str) -> bool:
    """Whether a form is a word or a number, not a sign or a web address."""
    return form[0].isalnum() and (form.isalnum() or not _IS_ADDRESS.fullmatch(form))


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def spell(form: str) -> str:
    """A form in lower case and NFC, without optional points, and with numbers written alike in all languages."""
    word = form.lower()
    if not word.isascii():
        word = _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), word)
        word = _OPTIONAL.sub("", unicodedata.normalize("NFC", word)).replace("’", "'")
        word = _FOREIGN_DIGIT.sub(lambda found: str(int(found[0])), word)
    if word[:1].isdigit() and is_number(word):
        return _THOUSANDS.sub("", word).replace(",", ".")
    return word
