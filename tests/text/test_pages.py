import gzip

import pytest

from gensim_jointlda.text import Document, read_documents
from gensim_jointlda.text.nesting import flattened

PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>The
song</title><style>p {{color: red}}</style></head><body><header>Site</header><nav><script>1</script>Home</nav>
<h1>El niño</h1><p>Una <b>can</b>ción &amp;
un árbol.<br>Fin<!-- note --></p><table><tr><td>uno</td><td>dos</td></tr></table><p hidden>No</p>
<footer>Cookies</footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1"])
def test_html(tmp_path, encoding):
    pytest.importorskip("selectolax")
    (path := tmp_path / "a.HTM.gz").write_bytes(gzip.compress(PAGE.format(encoding).encode(encoding)))
    text = "El niño\nUna canción & un árbol.\nFin\nuno\ndos"
    assert list(read_documents(path)) == [Document(1, text, title="The song")]


def test_only_the_main_part_of_a_page_that_has_one(tmp_path):
    pytest.importorskip("selectolax")
    (path := tmp_path / "a.html").write_text("<div>Menu</div><main><p>Story</p></main><div>More</div>")
    assert list(read_documents(path)) == [Document(1, "Story", title="a")]


@pytest.mark.parametrize("tag", ["<div>", "<ul><li>", "<p><font id={}>", "<p><own-{}>", "<div><!-- </div> -->"])
def test_a_page_that_never_closes_its_tags_keeps_its_text_at_a_bounded_depth(tmp_path, tag):
    parser = pytest.importorskip("selectolax.lexbor").LexborHTMLParser
    markup = "".join(f"{tag.format(n)}w{n}" for n in range(5000)) + "<nav>Menu</nav>" * ("own" not in tag)
    (path := tmp_path / "a.html").write_text(markup + "<script>if (a<b) c()</script>")
    assert next(iter(read_documents(path))).text.split() == [f"w{n}" for n in range(5000)]
    nodes = parser(flattened(markup, ["div"])).css("*")
    assert len(nodes) < 30_000
    node, depth = nodes[-1], 0
    while node := node.parent:
        depth += 1
    assert depth < 600


def test_a_long_page_that_closes_its_tags_stays_as_it_is():
    markup = '<div title="a > <b>"><P><b>one</B><br><i>two</i></div><script>"<b>"</script>' * 1000
    assert flattened(markup, ["div"]) == markup


def write_pdf(path, pages):
    pytest.importorskip("pypdfium2")
    backend = pytest.importorskip("matplotlib.backends.backend_pdf")
    with backend.PdfPages(path) as pdf:
        for text in pages:
            figure = backend.Figure()
            figure.text(0.1, 0.5, text)
            pdf.savefig(figure)


def test_pdf(tmp_path):
    write_pdf(path := tmp_path / "a.pdf", ["The govern-\nment met.", "El niño"])
    assert list(read_documents(path)) == [Document(1, "The government met.\nEl niño", title="a")]


def test_a_pdf_without_text(tmp_path):
    write_pdf(path := tmp_path / "scan.pdf", [""])
    with pytest.raises(ValueError, match="scan.pdf holds no text.*OCR"):
        list(read_documents(path))
    (tmp_path / "b.txt").write_text("kept")
    with pytest.warns(UserWarning, match="scan.pdf holds no text.*left out"):
        assert [d.text for d in read_documents(tmp_path)] == ["kept"]


def test_word(tmp_path):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    paragraph = document.add_paragraph("Una can")
    paragraph.add_run("ción").bold = True
    namespace = docx.oxml.ns.nsdecls("w")
    for change in (
        "<w:ins {}><w:r><w:t>es</w:t></w:r></w:ins>",
        "<w:del {}><w:r><w:delText>x</w:delText></w:r></w:del>",
    ):
        paragraph._p.append(docx.oxml.parse_xml(change.format(namespace)))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("uno", "dos"), strict=True):
        cell.text = text
    document.add_paragraph("Fin\tya")
    document.save(path := tmp_path / "a.docx")
    assert list(read_documents(path)) == [Document(1, "Una canciónes\nuno\ndos\nFin\tya", title="a")]


@pytest.mark.parametrize(("name", "module"), [("a.pdf", "pypdfium2"), ("a.docx", "docx")])
@pytest.mark.parametrize("content", [b"", b"%PDF-1.4 cut", b"PK\x05\x06" + bytes(18)])
def test_damaged_files(tmp_path, name, module, content):
    pytest.importorskip(module)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name} is damaged"):
        list(read_documents(tmp_path / name))
