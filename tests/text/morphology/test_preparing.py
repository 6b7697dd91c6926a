import pickle

import numpy as np
import pytest
import spacy

from gensim_jointlda import ConceptMap
from gensim_jointlda.text import Preparation, prepare_corpora
from gensim_jointlda.text.morphology import Analysis

LEMMAS = {"saws": ["saw"], "saw": ["saw", "see"], "blades": "blade", "banks": "bank"}


def words(prepared, language):
    return list(prepared.id2word[language].token2id)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Cut", {"cut": 1}),
        (["cut", "saw"], {"cut": 0.5, "saw": 0.5}),
        (iter(["cut"]), {"cut": 1}),
        ({"cut": 3, "saw": np.float32(1), "see": 0}, {"cut": 0.75, "saw": 0.25}),
        (Analysis("cut"), {"cut": 1}),
        ([Analysis("cut", 3, "VERB"), Analysis("the", 1, "DET")], {"cut": 1}),
        (None, {"saws": 1}),
        ([], {"saws": 1}),
    ],
)
def test_what_a_function_may_answer(answer, expected):
    analyses = Preparation("en", morphology=lambda form: answer).analyses(["saws"]).analyses
    assert dict(analyses["en"]["saws"]) == expected


@pytest.mark.parametrize("answer", [3, [("saw", 1)], {"saw": -1}, {"saw": float("nan")}, {"saw": "1"}, b"saw"])
def test_a_wrong_answer_is_named(answer):
    with pytest.raises(ValueError, match="The analyser gave .* for 'saws'"):
        list(Preparation("en", morphology=lambda form: answer).tokens(["saws"]))


@pytest.mark.parametrize(
    ("language", "options", "message"),
    [
        ("es", {"morphology": True}, "no built-in analyser"),
        ("es", {"morphology": "hspell"}, "hspell analyses 'he'"),
        ("zh", {"morphology": str}, "written with spaces"),
        ("he", {"morphology": "yes"}, "Give True"),
        ("he", {"morphology": True, "lemmatize": False}, "Leave out"),
        ("he", {"morphology": True, "pipeline": "he_core"}, "Leave out"),
    ],
)
def test_wrong_options(language, options, message):
    with pytest.raises(ValueError, match=message):
        Preparation(language, **options)


def test_one_switch_analyses_the_languages_that_it_can():
    concepts = ConceptMap([("houses", "הבתים"), ("court", "בית משפט")], ("en", "he"))
    texts = {"en": ["The houses", "courts"], "he": ["בבתיהם", "לבתי המשפט"]}
    prepared = prepare_corpora(texts, concepts, morphology=True)
    assert (words(prepared, "en"), words(prepared, "he")) == (["court", "house"], ["בבתיהם", "לבתי_המשפט"])
    assert prepared.concepts.pairs("en", "he") == [("court", "בית_משפט"), ("house", "בית")]
    assert list(prepared.concepts.analyses) == ["he"]
    assert prepared.concepts.analyses["he"]["לבתי_המשפט"] == (("בית_משפט", 1),)


def test_limits_count_lemmas():
    prepared = prepare_corpora({"he": ["בבתיהם", "הבית", "הילד"]}, morphology=True, no_below=2)
    assert words(prepared, "he") == ["בבתיהם", "הבית"]


def test_a_rare_compound_counts_as_its_words_in_new_texts_too():
    texts = ["בבית המשפט", "בתי משפט", "ילדי הכפר", "הילד בכפר"]
    prepared = prepare_corpora({"he": texts}, morphology=True, compounds=True, no_below=2)
    tokens = list(prepared.preparations["he"].tokens([*texts, "מבתי המשפט"]))
    assert tokens == [["בבית_המשפט"], ["בתי_משפט"], ["ילדי", "הכפר"], ["הילד", "בכפר"], ["מבתי_המשפט"]]
    assert list(prepared.corpus["he"]) == [prepared.id2word["he"].doc2bow(text) for text in tokens[:4]]


def test_stop_words_apply_to_lemmas():
    preparation = Preparation("he", morphology=True, extra_stop_words=["בית"])
    assert next(preparation.tokens(["הילדים בבתיהם"])) == ["הילדים"]


def test_spans_cover_the_pointed_text():
    text = "וְאִם בְּבֵית הַמִּשְׁפָּט, הילד"
    spans = next(Preparation("he", morphology=True, compounds=True).spans([text]))
    assert [(text[start:end], token) for start, end, token in spans] == [("בְּבֵית הַמִּשְׁפָּט", "בבית_המשפט"), ("הילד", "הילד")]


def test_final_tokens_are_analysed_but_not_changed():
    prepared = prepare_corpora({"en": [["Saws", "the"]]}, morphology=LEMMAS.get)
    assert words(prepared, "en") == ["Saws", "the"]
    assert prepared.concepts.analyses["en"]["saws"] == (("saw", 1),)
    with pytest.raises(ValueError, match="final tokens, so stop_words cannot"):
        prepare_corpora({"en": [["Saws"]]}, morphology=LEMMAS.get, stop_words=[])


def test_given_analyses_keep_raw_text_from_being_lemmatised():
    concepts = ConceptMap.from_analyses(LEMMAS, "en")
    prepared = prepare_corpora({"en": ["saws", "blades", "houses"]}, concepts)
    assert words(prepared, "en") == ["blades", "houses", "saws"]
    assert prepared.concepts == concepts | ConceptMap.from_analyses({"houses": "house"}, "en")


def test_a_function_survives_pickling():
    preparation = pickle.loads(pickle.dumps(Preparation("en", morphology=LEMMAS.get)))
    assert preparation.analysis.forms.best("blades") == "blade"


def test_the_spacy_switch_survives_saving(tmp_path):
    nlp = spacy.blank("he")
    nlp.add_pipe("jointlda_tokens", config={"morphology": True})
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    tokens = nlp("ואם הילדים בבתיהם")._.topic_tokens
    assert tokens == ["הילדים", "בבתיהם"]
    assert "ילד" in dict(nlp.get_pipe("jointlda_tokens").preparation.analyses(tokens).analyses["he"]["הילדים"])
