"""Languages written with spaces that need a rule of their own."""

from .base import Rules


class CapitalNouns(Rules):
    """Nouns are capitalised, and are what topics are made of: `daten` is read as `Daten`."""

    def look_up(self, word: str) -> str | None:
        return super().look_up(word.capitalize())


class DotlessI(Rules):
    """The lower case of `I` is `ı`. Dictionaries are often lower-cased without that rule, so both are one letter."""

    def spell(self, form: str) -> str:
        return super().spell(form).replace("ı", "i")


class Hebrew(Rules):
    """Conjunctions and prepositions are written as prefixes, which can pile up."""

    def look_up(self, word: str) -> str | None:
        lemma = super().look_up(word)
        if lemma is None and len(word) > 3 and word[0] in "ושכבלמה":
            return self.look_up(word[1:])
        return lemma


class Arabic(Rules):
    """Writers put or omit the hamza on an alef freely."""

    _BARE_ALEF = str.maketrans("أإآٱ", "اااا")

    def spell(self, form: str) -> str:
        return super().spell(form).translate(self._BARE_ALEF)
