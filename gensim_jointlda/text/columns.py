"""Which column or JSON key holds each part of a document."""

import unicodedata
from collections.abc import Mapping, Sequence

Column = str | int
Places = dict[str, list[int]]

# The names that are recognised without being asked for, the likeliest first.
USUAL_NAMES = {
    "id": "id,docid,documentid,identifier",
    "text": "text,texts,fulltext,body,content,contents,document,article,abstract,review,comment,message,description,"
    "sentence,texto,contenido,texte,inhalt,正文,内容,文本,本文",
    "tokens": "tokens",
    "title": "title,headline,subject,título,titulo,titre,titel,标题",
    "label": "label,labels,category,categories,class,tags",
    "language": "language,lang,languagecode,idioma,langue,sprache,语言",
    "date": "date,published,fecha,datum,日期",
    "pair": "pair,pairid",
}


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold())) or name


class Columns:
    """The columns that the user chose, by name or by number from 1, and the usual names for the other parts."""

    def __init__(self, chosen: Mapping[str, Column | Sequence[Column] | None]) -> None:
        self.chosen = {
            part: [str(names)] if isinstance(names, Column) else list(map(str, names))
            for part, names in chosen.items()
            if names is not None and names != []
        }
        numbered = [name.isdecimal() and int(name) > 0 for names in self.chosen.values() for name in names]
        self.numbered = bool(numbered) and all(numbered)

    def by_number(self) -> Places:
        return {part: [int(name) - 1 for name in names] for part, names in self.chosen.items()}

    def find(self, header: Sequence[str]) -> Places:
        """The places of the parts that `header` has. Letter case, spaces and signs in names do not matter."""
        keys = list(map(_key, header))
        places = {
            part: [keys.index(_key(name)) for name in names if _key(name) in keys]
            for part, names in self.chosen.items()
        }
        taken = {place for found in places.values() for place in found}
        for part, names in USUAL_NAMES.items():
            if part not in self.chosen and not (part in ("text", "tokens") and self.chosen.keys() & {"text", "tokens"}):
                found = [keys.index(name) for name in names.split(",") if name in keys]
                # A title may also be modelled as text, and an id may also pair translations.
                places[part] = [place for place in found if place not in taken or part in ("id", "title")][:1]
        return {part: found for part, found in places.items() if found}

    def missing(self, header: Sequence[str]) -> list[str]:
        """The chosen names that `header` lacks."""
        keys = set(map(_key, header))
        return [name for names in self.chosen.values() for name in names if _key(name) not in keys]


def has_content(places: Places) -> bool:
    return "text" in places or "tokens" in places
