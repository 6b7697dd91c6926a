import os
import shutil
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda.text import Preparation
from gensim_jointlda.text.morphology import Hspell, analyse_hebrew, read_conllu
from gensim_jointlda.text.spelling import spell

needs_hspell = pytest.mark.skipif(not shutil.which("hspell"), reason="needs the program hspell")
ANALYSERS = pytest.mark.parametrize("analyser", [True, pytest.param("hspell", marks=needs_hspell)])


@cache
def forms(analyser):
    return Preparation("he", morphology=analyser).analysis.forms


@ANALYSERS
@pytest.mark.parametrize(
    ("form", "lemma"),
    [
        ("ובבתיהם", "בית"),
        ("כשהילדים", "ילד"),
        ("בוועדת", "ועדה"),
        ("לאנשי", "איש"),
        ("בתרומתן", "תרומה"),
        ("מגיעים", "הגיע"),
        ("השלחן", "שולחן"),  # without its vowel letter
        ("נכנסין", "נכנס"),  # the rabbinic plural
    ],
)
def test_the_likeliest_lemma(analyser, form, lemma):
    assert forms(analyser).best(form) == lemma


@ANALYSERS
def test_an_ambiguous_form_keeps_its_readings(analyser):
    assert {"בצל", "צלם"} <= forms(analyser).lemmas("בצלם").keys()


@ANALYSERS
def test_function_words_are_dropped_under_their_prefixes(analyser):
    text = "ואם הילד שלא ממנו ובהם לכשיהיה בַּבַּיִת"
    assert next(Preparation("he", morphology=analyser).tokens([text])) == ["הילד", "בבית"]


@ANALYSERS
def test_nouns_only(analyser):
    preparation = Preparation("he", morphology=analyser, pos=["NOUN"])
    assert next(preparation.tokens(["התלמידים נכנסו למכונית וישבו"])) == ["התלמידים", "למכונית"]


@ANALYSERS
def test_only_a_construct_pair_is_a_compound(analyser):
    preparation = Preparation("he", morphology=analyser, compounds=True)
    texts = ["בבתי המשפט", "בית־משפט", "הבית המשפט", "בית למשפט", "בית, משפט", "בתים משפט"]
    tokens = list(preparation.tokens(texts))
    assert list(map(len, tokens)) == [1, 1, 2, 2, 2, 2]
    assert preparation.analysis.forms.lemmas(tokens[0][0]) == {"בית_משפט": 1}


def test_the_article_does_not_go_with_an_owner():
    assert "תרומה" in {analysis.lemma for analysis in analyse_hebrew("לתרומתם")}
    assert "תרומה" not in {analysis.lemma for analysis in analyse_hebrew("התרומתם")}


@ANALYSERS
@given(word=st.text("אבגדהוזחטיכךלמםנןסעפףצץקרשת", min_size=1, max_size=60) | st.text(min_size=1, max_size=8))
def test_any_word_has_candidates_that_sum_to_one(analyser, word):
    lemmas = forms(analyser).lemmas(word)
    assert all(lemmas) and sum(lemmas.values()) == pytest.approx(1)


def test_the_treebanks_lemmas_are_among_the_candidates(shared):
    known, content = forms(True), {"NOUN", "PROPN", "VERB", "ADJ"}
    words = read_conllu(shared / "data" / "ud_hebrew_htb" / "he_htb-ud-test.conllu.gz")
    gold = [(known.lemmas(spell(form)), spell(found.lemma)) for form, found in words if found.pos in content]
    assert sum(lemma in lemmas for lemmas, lemma in gold) > 0.85 * len(gold)
    assert sum(len(lemmas) for lemmas, _ in gold) < 3 * len(gold)


@needs_hspell
def test_hspell_recovers_from_an_interrupted_question(monkeypatch):
    hspell = Hspell()
    expected = hspell("הבתים")

    def interrupt():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(hspell, "_line", interrupt)
        hspell("הילדים")
    assert hspell("הבתים") == expected and expected[0].lemma == "בית"


def test_a_missing_hspell_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(os.environ, "PATH", str(tmp_path))
    with pytest.raises(OSError, match="apt-get install hspell"):
        Hspell()
