"""Hebrew affixes and verb patterns, modern and rabbinic. All are written without final letters."""

import re
from itertools import product
from typing import NamedTuple

from .analysis import Analysis

_TO_FINAL = dict(zip("כמנפצ", "ךםןףץ", strict=True))


def medial(word: str) -> str:
    return word.replace("ך", "כ").replace("ם", "מ").replace("ן", "נ").replace("ף", "פ").replace("ץ", "צ")


def final(word: str) -> str:
    return word[:-1] + _TO_FINAL.get(word[-1], word[-1])


class Prefix(NamedTuple):
    """`weight` is how often a word has this prefix, where 1 is how often it has none."""

    weight: float
    definite: bool
    nominal: bool  # A finite verb cannot follow it.


_CONJUNCTIONS = {"": 1, "ו": 0.3}
_SUBORDINATORS = {"": 1, "ש": 0.1, "כש": 0.02, "מש": 0.002, "לכש": 0.01}
_PREPOSITIONS = {"": 1, "ה": 0.6, "ב": 0.3, "ל": 0.2, "מ": 0.05, "מה": 0.05, "כ": 0.03, "כב": 0.002, "מב": 0.001}
PREFIXES = {
    a + b + c: Prefix(x * y * z, c.endswith("ה"), bool(c))
    for (a, x), (b, y), (c, z) in product(_CONJUNCTIONS.items(), _SUBORDINATORS.items(), _PREPOSITIONS.items())
}

_SINGULAR_OWNERS = ["י", "כ", "ו", "ה", "נו", "כמ", "כנ", "מ", "נ"]
_PLURAL_OWNERS = ["יי", "יכ", "ייכ", "יו", "יה", "ינו", "יכמ", "יכנ", "יהמ", "יהנ"]


class Suffix(NamedTuple):
    """What a lemma ends in where a noun has this suffix."""

    ending: str
    weight: float
    construct: bool = False
    owned: bool = False


def _suffixes() -> dict[str, list[Suffix]]:
    table = {
        "ימ": [Suffix("", 1), Suffix("ה", 0.2), Suffix("י", 0.2)],
        "ינ": [Suffix("", 0.5), Suffix("ה", 0.1), Suffix("י", 0.1)],
        "יימ": [Suffix("", 0.2), Suffix("י", 1)],
        "ות": [Suffix("ה", 1, True), Suffix("", 0.5, True), Suffix("ת", 0.3, True)],
        "יות": [Suffix("ית", 0.5, True), Suffix("ייה", 0.5, True), Suffix("ת", 0.3, True)],
        "אות": [Suffix("ה", 0.3, True), Suffix("", 0.1, True)],
        "ה": [Suffix("", 0.1)],
        "ת": [Suffix("ה", 1, True), Suffix("", 0.3, True)],
        "י": [Suffix("", 0.4, True), Suffix("ימ", 0.2, True), Suffix("ה", 0.05, True)],
    }
    owned = [(owner, "", 0.1) for owner in _SINGULAR_OWNERS + _PLURAL_OWNERS]
    owned += [(owner, "ימ", 0.1) for owner in _PLURAL_OWNERS]
    owned += [("ת" + owner, "ה", 0.3) for owner in _SINGULAR_OWNERS]
    owned += [("ות" + owner, ending, 0.3) for owner in [*_PLURAL_OWNERS, "מ", "נ"] for ending in ("ה", "", "ת")]
    for suffix, ending, weight in owned:
        table.setdefault(suffix, []).append(Suffix(ending, weight, owned=True))
    return table


SUFFIXES = _suffixes()
LONGEST_SUFFIX = max(map(len, SUFFIXES))

_PAST, _PRESENT, _FUTURE = "(?:ה|ו|תי|ת|נו|תמ)?", "(?:ה|ת|ימ|ינ|ות)?", "(?:ו|י)?"


class VerbPattern(NamedTuple):
    """Each of `lemmas` is a format string over the pattern's groups. A verb's lemma is its past tense."""

    pattern: re.Pattern[str]
    lemmas: list[str]
    finite: bool


VERB_PATTERNS = [
    VerbPattern(re.compile(pattern), lemmas.split(), finite)
    for pattern, lemmas, finite in (
        (f"(.{{3,}}?){_PAST}", "{0}", True),
        ("(.{2,})(?:תה|ו|יתי|ית|ינו)", "{0}ה", True),
        ("(ה..)(.)(?:תי|ת|נו|תמ)", "{0}י{1}", True),
        (f"(.)ו(..){_PRESENT}", "{0}{1}", False),
        ("(.)ו(.)(?:ימ|ינ|ות)", "{0}{1}ה", False),
        ("(נ.{3,4})(?:ת|ימ|ינ|ות)", "{0}", False),
        (f"מ(.)(.{{2,5}}?){_PRESENT}", "ה{0}{1} {0}י{1} {0}{1}", False),
        (f"(..){_PRESENT}", "{0}", False),
        ("ל(..)ו(.)", "{0}{1}", False),
        ("ל(.)(.{1,4})ות", "{0}{1}ה {0}י{1}ה", False),
        ("ל(.)(.{2,5})", "{0}{1} {0}י{1}", False),
        ("להי?(...)", "נ{0}", False),
        (f"[איתנ](..)ו?(.){_FUTURE}", "{0}{1}", True),
        (f"[איתנ](.)(.{{2,5}}?){_FUTURE}", "ה{0}{1} {0}י{1} {0}{1}", True),
        (f"[ית]י(...){_FUTURE}", "נ{0}", True),
    )
]


def _function_words() -> dict[str, tuple[str, str]]:
    singular, plural = "י כ ו ה נו כמ כנ המ הנ מ נ", "י יי יכ ייכ יו יה ינו יכמ יכנ יהמ יהנ"
    inflected = (
        ("ב ל", "", "י כ ו ה נו כמ כנ המ הנ"),
        ("של אצל בשביל בגלל תוכ לתוכ נגד עצמ כול לבד", "", singular),
        ("כול", "כל", "ו נ מ נו כמ"),
        ("אינ", "", singular + " ני"),
        ("את", "אות", singular),
        ("עמ", "אית", singular),
        ("עמ", "עמ", "ו כ נו כמ המ הנ"),
        ("מנ", "ממ", "ני כ נו נה"),
        ("על אל תחת אחר בינ", "", plural),
        ("לפני", "לפנ", plural),
        ("בפני", "בפנ", plural),
        ("מנ", "הימנ", "ו ה"),
    )
    words = {
        (stem or lemma) + owner: (lemma, "ADP")
        for lemmas, stem, owners in inflected
        for lemma in lemmas.split()
        for owner in owners.split()
    }
    plain = {
        "ADP": "את של על אל עמ מנ עד בינ אצל כמו תחת לפני אחרי לאחר בלי ללא לפי מפני כדי נגד כנגד מול בגלל לגבי "
        "למענ לתוכ משומ",
        "PRON": "אני אתה הוא היא אנחנו אנו אתמ המ הנ זה זו זאת אלה אלו מי מה מהמ מהנ איזה איזו אותו הללו",
        "DET": "כל כמה",
        "CCONJ": "או אבל אכ אלא גמ אפ אולמ",
        "SCONJ": "אמ כי אשר כאשר אפילו אפלו אילו כאילו שמא כיונ כיוונ",
        "PART": "לא אינ יש הרי רק עוד כבר ככ כנ כיצד לפיככ הריני בלבד",
    }
    words |= {word: (word, pos) for pos, listed in plain.items() for word in listed.split()}
    numerals = (
        "אחד אחת, שניימ שתיימ שתימ שתי, שלוש שלושה שלושת שלש שלשה שלשת, ארבע ארבעה ארבעת, חמש חמישה חמשה חמשת, "
        "שש שישה ששה ששת, שבעה שבעת, שמונה שמונת, תשע תשעה תשעת, עשר עשרה עשרת, עשרימ, שלושימ שלשימ, ארבעימ, "
        "חמישימ חמשימ, שישימ ששימ, שבעימ, שמונימ, תשעימ"
    )
    words |= {form: (forms.split()[0], "NUM") for forms in numerals.split(",") for form in forms.split()}
    copula = "היה הייתה היתה היו יהיה תהיה יהיו יהא תהא להיות"
    return words | dict.fromkeys(copula.split(), ("היה", "AUX"))


_FUNCTION_WORDS = _function_words()
# They are that much more frequent than the content words spelled like them.
FUNCTION_WORD_WEIGHT, NUMERAL_WEIGHT = 30.0, 10.0


def function_word(letters: str, stem: str) -> Analysis | None:
    """The reading of `stem` as a function word or a numeral after the prefix `letters`, if it has one."""
    word, prefix = _FUNCTION_WORDS.get(medial(stem)), PREFIXES.get(letters)
    if word is None or prefix is None or (word[1] == "ADP" and prefix.nominal and not letters.endswith("מ")):
        return None
    weight = NUMERAL_WEIGHT if word[1] == "NUM" else FUNCTION_WORD_WEIGHT
    return Analysis(final(word[0]), weight * prefix.weight, word[1], False, False)
