"""Word pairs and glossaries as people save them."""

import gzip

import pytest
from gensim_jointlda._native.cells import split_cells
from hypothesis import given
from hypothesis import strategies as st
from workbooks import workbook

from gensim_jointlda import ConceptMap
from gensim_jointlda.concepts.words import Words

EN_ES = ("en", "es")
ROWS = [("house", "casa"), ("child", "niño"), ("song", "canción"), ("tree", "árbol")]
CLEAN = ConceptMap(ROWS, EN_ES)


def lines(template, rows=ROWS):
    return "".join(template.format(*row, n=n) + "\n" for n, row in enumerate(rows))


def split(blocks, delimiter):
    packed, cells, widths, filled = split_cells(blocks, delimiter)
    texts, ends = Words(*packed), widths.cumsum()
    rows = [list(texts.take(cells[end - width : end])) for width, end in zip(widths, ends, strict=True)]
    assert [cell == 0 for cell in cells] == [text == "" for row in rows for text in row]
    assert filled.tolist() == [sum(map(bool, row)) for row in rows]
    return texts, rows


@given(st.lists(st.text("abé学𠀀 \t\n\xa0\u3000", max_size=60), min_size=1, max_size=3), st.sampled_from("\t "))
def test_the_splitter_agrees_with_str_split(blocks, delimiter):
    expected = [line.split(delimiter) for block in blocks for line in block.removesuffix("\n").split("\n")]
    expected = [[cell.strip() for cell in row if cell or delimiter != " "] for row in expected]
    assert split(blocks, delimiter)[1] == expected


def test_the_splitter_grows_its_table():
    texts, rows = split(["\n".join(map(str, list(range(5000)) * 2))], "\t")
    assert len(texts) == 5001 and rows == [[str(number)] for number in range(5000)] * 2


@given(
    st.lists(st.tuples(*[st.text("qxzñ学", min_size=4, max_size=6)] * 2), min_size=1, max_size=8),
    st.sampled_from([" ", "\t", ",", ";", "|", ", ", " = ", " @ ", " - ", ": ", "    "]),
    st.sampled_from(["", "en{}es\n", "English{}Spanish\n", "source{}target\n"]),
)
def test_any_separator_and_header(read, rows, separator, header):
    assert read(header.format(separator) + lines(f"{{}}{separator}{{}}", rows)) == ConceptMap(rows, EN_ES)


@pytest.mark.parametrize(
    "text",
    [
        "My little word list\n\n" + lines("{} {}"),
        "Glossary,\nMade in 2024, by me\n,\nEnglish,Español\n" + lines("{},{}") + ",\n",
        "# a comment\twith a tab\n" + lines("{}\t{}\t") + "lonely\n",
        "ES;EN\n" + lines("{1};{0}"),
        ",en,es\n" + lines("{n},{},{}"),
        lines("{n}\t{}\t{}"),
        lines("{}\t{}\tnoun"),
        "id,Word,Translation,Notes\n" + lines("{n},{},{},note {n}"),
        "English word,Spanish word,English example,de\n" + lines("{0},{1},a {0},x{n}"),
        ("en\tes\n" + lines("{}\t{}")) * 2,
        ("\ufeffen,es\n" + lines("{},{}")) * 2,
        "My little word list\nes en\n" + lines("{1} {0}"),
        "sep=;\n" + lines('"{}";"{}"'),
        lines('"{}" "{}"'),
        lines("  {} \t {}").upper().replace("\n", "\r\n"),
        lines("{}\xa0{}"),
        "house,casa\nchild,niño,\nsong,canción\ntree,árbol",
        lines("{};{}").encode("cp1252"),
        lines("{}\t{}").encode("utf-16"),
    ],
)
def test_untidy_files_read_as_the_clean_one(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize(
    "template", ["{} {} 0.5", "{} {} 0,5", "{};{};0,5", '{},{},"0,5"', "{}\t{}\t50%", "0.5\t{}\t{}", "{},{},5e-1"]
)
def test_weights(read, template):
    assert read(lines(template)) == ConceptMap([(*row, 0.5) for row in ROWS], EN_ES)


def test_counts_with_thousands_and_missing_weights(read):
    concepts = read("count\ten\tes\n1,200\thouse\tcasa\n\ttree\tárbol\n0\tsong\tcasa\n")
    assert concepts.weighted_pairs(*EN_ES) == [("house", "casa", 1200), ("tree", "árbol", 1)]


@pytest.mark.parametrize("row", [("is", "es"), ("english", "inglés"), ("source", "source"), ("to", "de"), ('"', '"')])
@pytest.mark.parametrize("template", ["{} {}", "{}\t{}"])
def test_a_first_pair_that_resembles_a_header_is_kept(read, row, template):
    if (row[0], template) != ('"', "{}\t{}"):  # That is a quoted tab.
        assert read(lines(template, [row, *ROWS])) == ConceptMap([row, *ROWS], EN_ES)


@pytest.mark.parametrize("row", ["home\tcasa, hogar (m)", "home\tcasa\thogar", "home\t1. casa; 2. hogar"])
def test_several_translations_in_a_row(read, row):
    assert read(lines("{}\t{}") * 2 + row) == CLEAN | ConceptMap({"home": ["casa", "hogar"]}, EN_ES)


def test_a_table_of_three_languages(read):
    text = "en,es,de\nhouse,casa,Haus\nhome,,Heim\n"
    assert read(text, None) == ConceptMap([("house", "casa", "haus"), ("home", None, "heim")], ("en", "es", "de"))
    assert read(text, ("de", "es")).pairs("de", "es") == [("haus", "casa")]


def test_a_spreadsheet(tmp_path):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    sheet = book.create_sheet()
    for row in [("Terms",), (), (None, "Spanish", "English"), *((None, es, en) for en, es in ROWS), (None, 2000, 2000)]:
        sheet.append(row)
    book.save(path := tmp_path / "terms.xlsx")
    assert ConceptMap.from_file(path) == CLEAN | ConceptMap([("2000", "2000")], EN_ES)


@pytest.mark.parametrize("row", [("spanish", "english"), ("english", "spanish"), ("word", "translation"), ("en", "es")])
@pytest.mark.parametrize("template", ["{} {}", "{},{}", "{}\t{}\n"])
def test_a_later_pair_that_resembles_a_header_is_kept_with_those_above(read, row, template):
    rows = [*ROWS[:2], row, *ROWS[2:]]
    assert read(lines(template, rows)) == ConceptMap(rows, EN_ES)


def test_quotation_marks_swallow_no_pairs(read):
    concepts = read('"hello\thola\ndog\tperro\ncat\tgato\ninch\tpulgada"\nhouse\tcasa\n')
    assert len(concepts) == 5 and concepts.translations("cat", *EN_ES) == ["gato"]


def test_every_sheet_of_pairs_is_read(tmp_path):
    sheets = {"About": [["By", "me"]], "A": [EN_ES, *ROWS[:2]], "B": [("es", "en"), *(row[::-1] for row in ROWS[2:])]}
    with pytest.warns(UserWarning, match="'About' is left out"):
        assert ConceptMap.from_file(workbook(tmp_path, sheets)) == CLEAN
    assert ConceptMap.from_file(workbook(tmp_path, {"A": ROWS[:2], "B": ROWS[2:]}), EN_ES) == CLEAN
    with pytest.raises(ValueError, match="Only some sheets"):
        ConceptMap.from_file(workbook(tmp_path, {"A": sheets["A"], "B": [("source", "target"), *ROWS]}), EN_ES)


def test_one_unclear_row_between_spaces_is_reported(read):
    with pytest.warns(UserWarning, match="ice cream helado"):
        assert read(lines("{} {}") + "ice cream helado") == CLEAN


@pytest.mark.parametrize(
    ("text", "languages", "message"),
    [
        ("", EN_ES, "no word pairs"),
        ("house\ntree\n", EN_ES, "no word pairs"),
        (lines("{} {}"), None, "does not say which languages"),
        (lines("{} {}") + "ice cream helado\nnew york nueva york", EN_ES, "Put a tab"),
        (lines("{0},{1},{0}x"), EN_ES, "3 columns of words"),
        (lines("{},{},-2.5"), EN_ES, "'-2.5' as a weight"),
        ("English,French\n" + lines("{},{}"), EN_ES, "dictionary of en, fr"),
        ('{"house": "casa"}', EN_ES, "is JSON"),
        ("<!DOCTYPE html><html><body>Not found</body></html>", EN_ES, "web page"),
        (gzip.compress(bytes(range(256)), mtime=0), EN_ES, "not a text file"),
        ("house 120\ntree 80\n", EN_ES, "no word pairs"),
        ("en,es\nhouse,casa\nes,en\nniño,child\n", EN_ES, "second header"),
        ("a," * 300, EN_ES, "the limit"),
    ],
)
def test_refusals_name_the_cause(read, text, languages, message):
    with pytest.raises(ValueError, match=message):
        read(text, languages)


@given(st.text("ab1 \t\n,;|\"#()[]<>/:=-.学。ཀ་'", max_size=60))
@pytest.mark.filterwarnings("ignore:.*too many words")
def test_any_text_is_read_or_refused(read, text):
    try:
        assert len(read(text)) > 0
    except ValueError as error:
        assert "words.txt" in str(error)


def test_english_definitions(read):
    text = (
        "correr|to run (of a machine); to be running\nsede|head office\noficina|an office, SA sede\nrey|king or ruler"
    )
    assert read(text, ("es", "en")).weighted_pairs("es", "en") == [
        ("correr", "run", 1),
        ("correr", "running", 1),
        ("oficina", "office", 1),
        ("rey", "king", 1),
        ("rey", "ruler", 1),
        ("sede", "head office", 1),
        ("sede", "office", 0.25),
    ]


def test_english_articles_stay_in_other_languages(read):
    assert read("often\ta menudo, seguido\n").translations("often", *EN_ES) == ["a menudo", "seguido"]


def test_tibetan_definitions_in_chinese(read):
    entries = {
        "ཆུ་": "1．水。2．河[地]，如：ཆུ་བོ大河。",
        "འཐུང་བ": "过去式为བཏུངས。喝(水)，饮。",
        "ཆབ": "同ཆུ。",
        "འཐུངས": "为འཐུང་བ的命令式。",
        "དཀར་པོ": "白色的。",
    }
    concepts = read(lines("{}\t{}", entries.items()).encode("utf-16"), ("bo", "zh"))
    water, drink = {"水", "河"}, {"喝", "饮"}
    expected = {"ཆུ": water, "ཆབ": water, "དཀར་པོ": {"白色"}} | dict.fromkeys(["འཐུང་བ", "འཐུང", "བཏུངས", "འཐུངས"], drink)
    assert {word: set(concepts.translations(word, "bo", "zh")) for word in concepts.words("bo")} == expected


@pytest.mark.parametrize("languages", [("bo", "en"), ("en", "bo")])
def test_wylie_headwords_become_tibetan(read, languages):
    pytest.importorskip("pyewts")
    concepts = read("Slob grwa|school\nrgyal khab/|country\n'brug|dragon\n", languages)
    assert concepts.pairs("en", "bo") == [("country", "རྒྱལ་ཁབ"), ("dragon", "འབྲུག"), ("school", "སློབ་གྲྭ")]
    in_memory = ConceptMap([("slob grwa", "school"), ("rgyal khab", "country"), ("'brug", "dragon")], ("bo", "en"))
    assert in_memory == concepts
    assert concepts.resolve({"bo": ["bod", "'brug"], "en": ["dragon"]}).pairs["bo", "en"].left.tolist() == [1]


def test_muse_equals_its_lines(shared):
    path = shared / "data/dictionaries/muse.en-he.txt.gz"
    pairs = [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    assert ConceptMap.from_file(path, ("en", "he")) == ConceptMap(pairs, ("en", "he"))
