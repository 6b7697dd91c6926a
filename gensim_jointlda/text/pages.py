"""Files that are one document each: plain text, HTML, PDF and Word."""

import io
import re
import zipfile
import zlib
from pathlib import Path

from ..common.extras import require
from ..common.reading import MAX_WHOLE_FILE_BYTES, content_stem, content_suffix, decode, read_chunks, read_whole
from .documents import Document
from .nesting import flattened

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
PAGE_SUFFIXES = (*HTML_SUFFIXES, ".pdf", ".docx")
NOT_CONTENT = (
    "script, style, noscript, template, svg, iframe, select, button, rt, rp, nav, body > header, body > footer, "
    "[hidden], [role=navigation], [role=banner], [role=contentinfo]"
)
BLOCKS = (
    "address, article, aside, blockquote, br, caption, dd, details, div, dt, figcaption, footer, h1, h2, h3, h4, h5, "
    "h6, header, hr, li, p, pre, section, summary, td, th"
)
BREAK = "\u2029"
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORD_SIGNS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Word writes a text box twice, the second time for older versions, and moved text both where it was and where it is.
WORD_REPEATS = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", f"{WORD}moveFrom")


class UnreadableError(ValueError):
    """A PDF or Word file is damaged, locked or without text."""


def read_page(path: Path, encoding: str | None) -> Document:
    """A file as one document. Its title is that of the web page, or else the file's name."""
    suffix, title = content_suffix(path), None
    if suffix in (".pdf", ".docx"):
        text = (_pdf_text if suffix == ".pdf" else _word_text)(path)
    else:
        text = "".join(decode(read_chunks(path, MAX_WHOLE_FILE_BYTES), path, encoding)).removesuffix("\n")
    if suffix in HTML_SUFFIXES:
        text, title = _html_text(text)
    return Document(text=text, title=title or content_stem(path))


def _html_text(markup: str) -> tuple[str, str | None]:
    page = require("selectolax.lexbor", "selectolax").LexborHTMLParser(flattened(markup, BLOCKS.split(", ")))
    title = page.css_first("title")
    title = title and " ".join(title.text().split())
    for node in reversed(page.css(NOT_CONTENT)):  # A node must go before the one that holds it.
        node.decompose()
    content = page.css_first("main, [role=main]") or page.body
    if content is None:
        return "", title
    for node in content.css(BLOCKS):  # Other tags may stand inside a word.
        node.insert_before(BREAK)
        node.insert_after(BREAK)
    lines = (" ".join(block.split()) for block in content.text().split(BREAK))
    return "\n".join(filter(None, lines)), title


def _pdf_text(path: Path) -> str:
    pdfium = require("pypdfium2", "pypdfium2")
    try:
        pdf = pdfium.PdfDocument(read_whole(path))
        try:
            text = "\n".join(page.get_textpage().get_text_range() for page in pdf)
        finally:
            pdf.close()
    except pdfium.PdfiumError as error:
        raise UnreadableError(f"{path} is damaged or locked ({error}). Save it again, with no password.") from error
    if not text.strip():
        raise UnreadableError(f"{path} holds no text. If it is a scan, put it through text recognition (OCR) first.")
    # PDFium marks the hyphen of a word that was broken at the end of a line.
    return re.sub("[\ufffe\x02]", "", text).replace("\r\n", "\n").strip()


def _word_text(path: Path) -> str:
    docx, content = require("docx", "python-docx"), io.BytesIO(read_whole(path))
    try:
        with zipfile.ZipFile(content) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WHOLE_FILE_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_WHOLE_FILE_BYTES:,} bytes, the limit")
        document = docx.Document(content)
        notes = (own for own in document.part.rels.values() if own.reltype.endswith(("/footnotes", "/endnotes")))
        roots = [document.element, *(docx.oxml.parse_xml(own.target_part.blob) for own in notes)]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, ValueError, RuntimeError) as error:
        raise UnreadableError(f"{path} is damaged or locked ({error}). Save it again, with no password.") from error
    # The paragraphs of python-docx leave out tables, text boxes, form fields and tracked insertions.
    pieces = []
    for root in roots:
        for repeat in list(root.iter(*WORD_REPEATS, f"{WORD}tabs")):
            repeat.clear()
        for node in root.iter(*(WORD + name for name in ("t", *WORD_SIGNS))):
            pieces.append(WORD_SIGNS.get(node.tag.removeprefix(WORD)) or node.text or "")
    return "\n".join(filter(str.strip, "".join(pieces).split("\n")))
