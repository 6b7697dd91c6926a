"""Formats that are not read, and whose lines would otherwise pass for word pairs."""

import re
from pathlib import Path

AS_PAIRS = "Export it as word pairs, one pair a line with a tab between the words."
AS_TEXT = "Export its two sides as text, and learn word pairs with `jointlda dictionary --align`."
COMMENT = re.compile(r"^#(?![A-Z]).*\n", re.MULTILINE)
START_CHARACTERS = 8192
# Each is a pattern in the first lines, what it shows the file to be, and the remedy.
SIGNATURES = (
    (r'^msgid\s+".*"\s*\n(?:.*\n)*?msgstr(?:\[0\])?\s+"', "a gettext catalogue (.po)", AS_TEXT),
    (r"^.+<\w+>:(?:[<>]:)?.+<\w+>$", "an expanded Apertium dictionary", AS_PAIRS),
    (r"^#(?:NAME|INDEX_LANGUAGE)\s+\"", "a Lingvo dictionary (.dsl)", AS_PAIRS),
    (r"^00-?database-?[a-z]+", "half of a dictd database", "Give its .index file, with the .dict file beside it."),
    (r"\AStarDict's dict", "a StarDict dictionary", AS_PAIRS),
    (r"^[^|\n]+ \|\|\| [^|\n]+ \|\|\| [\d.e -]+", "a Moses phrase table", AS_PAIRS),
    (r"^(?:@prefix\s+\w*:|<https?://\S+>\s+<https?://)", "RDF", AS_PAIRS),
    (r"^[SP]FX \S+ [YN] \d+|\A\d+\s*\n(?:.*\n){0,20}?\S+/[A-Za-z\d,]+\s", "a Hunspell word list", AS_PAIRS),
    (r"^\\lx \S", "a Toolbox lexicon", AS_PAIRS),
    (r"\A\{\\rtf|\A%PDF-", "a formatted document", AS_PAIRS),
    (
        r'\A\s*(?:\[\s*)?[{\[]\s*"|^\s*\{"\w+": ?["\[{]',
        "JSON, but not in lines as from Wiktextract or Wikidata",
        AS_PAIRS,
    ),
)
XML_FORMATS = {
    "html": ("a web page", "Download the dictionary's file itself, not the page that shows it."),
    "dictionary": ("an Apertium dictionary or XML like it", AS_PAIRS),
    "xdxf": ("an XDXF dictionary", AS_PAIRS),
    "xliff": ("an XLIFF translation", AS_TEXT),
    "mediawiki": ("a dump of a wiki's pages", "For Wiktionary, give Wiktextract's .jsonl from kaikki.org."),
}


def check_readable(path: Path, head: str, xml_root: str | None) -> None:
    """Raise if the file that starts with `head` is in one of these formats, or is any other XML."""
    start = (COMMENT.sub("", head) if "#" in head else head)[:START_CHARACTERS]
    found = [(kind, remedy) for pattern, kind, remedy in SIGNATURES if re.search(pattern, start, re.MULTILINE)]
    if xml_root:
        found = [XML_FORMATS.get(xml_root, (f"XML (<{xml_root}>), but not TEI, TBX, TMX or JMdict", AS_PAIRS))]
    for kind, remedy in found:
        raise ValueError(f"{path} is {kind}, which cannot be read as a dictionary. {remedy}")
