"""Which rules each language follows."""

from .base import Rules
from .spaced import Arabic, CapitalNouns, DotlessI, Hebrew
from .tibetan import Tibetan
from .unspaced import Chinese, Japanese, Thai

__all__ = ["Rules", "rules_for"]

_RULES: dict[str, type[Rules]] = {
    "ar": Arabic,
    "az": DotlessI,
    "bo": Tibetan,
    "de": CapitalNouns,
    "he": Hebrew,
    "ja": Japanese,
    "lb": CapitalNouns,
    "th": Thai,
    "tr": DotlessI,
    "zh": Chinese,
}
_SPACY_CODES = {"no": "nb"}
_LEMMA_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs"}
# spaCy lists these as stop words, though their English translations are not.
_CONTENT_WORDS = {
    "bo": "ལོ ལམ ས",
    "de": "recht rechte rechten jahr jahre jahren tag tage tagen zeit mittel",
    "es": "estado estados acuerdo cuenta día días verdad",
}


def rules_for(language: str) -> Rules:
    """The rules for a language code. A language that has none is split at spaces and signs."""
    code = _SPACY_CODES.get(language, language)
    return _RULES.get(code, Rules)(code, _LEMMA_CODES.get(code), _CONTENT_WORDS.get(code, ""))
