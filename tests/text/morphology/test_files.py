import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda.text import Preparation
from gensim_jointlda.text.morphology import Analysis, Hunspell, read_conllu

AFFIXES = "SET UTF-8\nSFX S Y 1\nSFX S 0 s .\nSFX V Y 2\nSFX V r s r\nSFX V r 0 r\nPFX D Y 1\nPFX D 0 des .\n"
ENTRIES = "5\ncasa/S\ncasar/V\natar/VD\nMadrid\nfui st:ir\n"


def row(number, form, lemma="_", pos="_"):
    return "\t".join([str(number), form, lemma, pos, *"______"])


TREEBANK = [
    "# text = Vino del vino, vino",
    row(1, "Vino", "venir", "VERB"),
    row("2-3", "del"),
    row(2, "de", "de", "ADP"),
    row(3, "el", "el", "DET"),
    row("3.1", "elided", "elide", "VERB"),
    row(4, "vino", "vino", "NOUN"),
    "",
    row(1, "vino", "vino", "NOUN"),
]


@pytest.fixture
def hunspell(tmp_path):
    (tmp_path / "es.aff").write_text(AFFIXES)
    (tmp_path / "es.dic").write_text(ENTRIES)
    return tmp_path / "es.dic"


def test_hunspell_gives_every_entry_that_makes_the_form(hunspell):
    analyse = Hunspell(hunspell)
    words = ["casas", "desatas", "madrid", "fui", "perro"]
    assert list(map(analyse, words)) == [["casa", "casar"], ["desatar"], ["Madrid"], ["ir"], []]


def test_the_lemmatiser_adds_to_hunspell(hunspell):
    forms = Preparation("es", morphology=hunspell).analysis.forms
    assert (forms.lemmas("casas").keys(), forms.lemmas("perros")) == ({"casa", "casar"}, {"perro": 1})


def test_hunspell_has_no_parts_of_speech(hunspell):
    with pytest.raises(ValueError, match="need parts of speech"):
        list(Preparation("es", morphology=hunspell, pos=["NOUN"]).tokens(["casas"]))


@pytest.mark.parametrize(("affixes", "entries"), [(AFFIXES, ""), ("SET nonsense\n", ENTRIES), ("SFX S Y x\n", ENTRIES)])
def test_a_damaged_hunspell_dictionary(hunspell, affixes, entries):
    hunspell.write_text(entries)
    hunspell.with_suffix(".aff").write_text(affixes)
    with pytest.raises(ValueError, match="es.dic"):
        Hunspell(hunspell)


def test_half_a_hunspell_dictionary(hunspell):
    hunspell.with_suffix(".aff").unlink()
    with pytest.raises(FileNotFoundError, match="es.aff"):
        Hunspell(hunspell)


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), (" \r\n\r\n", "utf-16")])
def test_a_treebank_gives_weights_and_outlives_its_file(tmp_path, ending, encoding):
    path = tmp_path / "es.CONLLU.gz"
    path.write_bytes(gzip.compress(ending.join(TREEBANK).encode(encoding)))
    config = json.dumps(Preparation("es", morphology=path, stop_words=[]).to_config())
    path.unlink()
    preparation = Preparation.from_config(json.loads(config))
    assert next(preparation.tokens(["Vino del perro"])) == ["vino", "perro"]
    assert preparation.analysis.forms.lemmas("vino") == pytest.approx({"venir": 1 / 3, "vino": 2 / 3})


WORD = st.text("abcñש", min_size=1, max_size=5)
PART = st.tuples(WORD, st.sampled_from(["NOUN", "VERB", "ADP", "DET"]))


@given(st.lists(st.lists(st.tuples(WORD, st.lists(PART, min_size=1, max_size=3)), max_size=4), max_size=3))
def test_each_written_word_has_its_first_content_lemma(tmp_path_factory, sentences):
    lines, expected = [], []
    for sentence in sentences:
        number = 1
        for form, parts in sentence:
            lines += [row(f"{number}-{number + len(parts) - 1}", form)] * (len(parts) > 1)
            lines += [row(number + at, form if len(parts) == 1 else "x", *part) for at, part in enumerate(parts)]
            number += len(parts)
            lemma, pos = ([part for part in parts if part[1] in ("NOUN", "VERB")] or parts)[0]
            expected.append((form, Analysis(lemma, 1, pos)))
        lines.append("")
    path = tmp_path_factory.getbasetemp() / "random.conllu"
    path.write_text("\n".join(lines), "utf-8")
    assert list(read_conllu(path)) == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([TREEBANK[0], "1 Vino venir VERB"], "line 2"),
        (TREEBANK[:4], "ends inside the word 'del'"),
        ([row(1, "casas")], "no lemmas"),
        ([], "no lemmas"),
    ],
)
def test_a_faulty_treebank(tmp_path, lines, message):
    (tmp_path / "bad.conllu").write_text("\n".join(lines))
    with pytest.raises(ValueError, match=message):
        Preparation("es", morphology=tmp_path / "bad.conllu")
