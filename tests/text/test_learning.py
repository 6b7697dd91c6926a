"""What a corpus teaches its preparation. All texts here are model-written."""

import json
import pickle
import random

import numpy as np
import pytest
import spacy

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.text import Preparation, prepare_corpora
from gensim_jointlda.text.learning import stream
from gensim_jointlda.text.sample import sample_texts

QUICK = {"num_topics": 2, "sweeps": 20, "workers": 1, "random_state": 0}
FILLERS = "river market doctor garden school winter engine harbour forest castle letter bridge".split()  # noqa: SIM905


def learned(language, texts, **options):
    return prepare_corpora({language: texts}, no_below=1, no_above=1.0, **options).preparations[language]


def among(phrase, fillers=FILLERS, joiner=" "):
    """Texts with a phrase between varied words."""
    draw = random.Random(0).sample
    return [joiner.join([*draw(fillers, 4), phrase, *draw(fillers, 4)]) for _ in range(12)]


def links(prepared, a, b):
    words = {language: list(prepared.id2word[language].values()) for language in (a, b)}
    pairs = prepared.concepts.resolve(words).pairs[a, b]
    return {(words[a][left], words[b][right]) for left, right in zip(pairs.left, pairs.right, strict=True)}


@pytest.mark.parametrize(
    ("language", "corpus", "text", "expected"),
    [
        ("es", "El viaje a China y a Estados Unidos terminó.", "China y Estados Unidos", ["China", "Estados Unidos"]),
        ("es", "Estados Unidos compra un estado a EE.UU.", "Estados Unidos, EE.UU.", ["Estados Unidos", "EE.UU."]),
        ("en", "THE CITY IS RAISING TAXES, RENTS AND NATO DUES", "THE TAXES OF NATO", ["tax", "NATO"]),
        ("fr", "Il visite Paris et perd ses paris.", "Paris, paris", ["Paris", "pari"]),
        (
            "en",
            "They told us the US and WHO fight AIDS with aids.",
            "us US WHO AIDS aids",
            ["US", "WHO", "AIDS", "aid"],
        ),
        ("en", "We run Windows in May and may clean windows.", "Windows, May, may", ["Windows", "May"]),
        (
            "en",
            "Houses burn. It is NOT fun, not fun, not so, not now, not here, not yet, not us.",
            "Houses NOT",
            ["house"],
        ),
        ("en", "The NGO met other NGOs about COVID-19.", "NGOs, covid-19", ["NGO", "COVID-19"]),
        ("ru", "Визит Путина и Обамы начал Обама.", "Путина, Обамы, Обаме", ["Путин", "Обама", "Обама"]),
        ("fi", "Hän tapasi Zelenkon ja puhui Zelenkolle, sanoi Zelenko.", "Zelenkolle", ["Zelenko"]),
        ("tr", "Bakan dün Irak'a ve İzmir'e gitti.", "Irak'ta, İzmir", ["Irak", "İzmir"]),
        ("de", "Die Daten der Straße waren gut.", "Strassen waren Daten", ["Straße", "Datum"]),
        ("es", "La vacuna de hoy y las vacunas de ayer.", "vacuna, vacunas", ["vacuna", "vacuna"]),
        ("en", "The meeting of the boards ended two meetings.", "meeting, meetings", ["meeting", "meeting"]),
        ("ur", "قیدی اور قیدیوں", "قیدیوں", ["قیدی"]),
    ],
)
def test_a_corpus_tells_its_names_and_nouns(language, corpus, text, expected):
    preparation = learned(language, [corpus] * 3)
    stored = Preparation.from_config(json.loads(json.dumps(preparation.to_config())))
    for copy in (preparation, stored, pickle.loads(pickle.dumps(preparation))):
        assert next(copy.tokens([text])) == expected


def test_title_case_and_line_starts_make_no_names():
    headlines = [f"Storms Close {a.title()}s And {b.title()}s" for a in FILLERS for b in FILLERS]
    assert next(learned("en", headlines).tokens(["Storms Close Harbours"])) == ["storm", "close", "harbour"]
    assert next(learned("en", ["the weather\nStorms came"] * 3).tokens(["Storms"])) == ["storm"]


def test_names_and_collocations_can_be_turned_off():
    texts = among("Barack Obama")
    assert next(learned("en", texts).tokens(["Barack Obama"])) == ["Barack Obama"]
    assert next(learned("en", texts, collocations=False).tokens(["Barack Obama"])) == ["Barack", "Obama"]
    assert next(learned("en", texts, collocations=False, names=False).tokens(["Barack Obama"])) == ["barack", "obama"]


def test_a_collocation_is_joined_and_boilerplate_is_not():
    preparation = learned("en", [*among("human rights"), *["please accept cookie policy today"] * 30])
    assert list(preparation.tokens(["a human right", "cookie policy"])) == [["human_rights"], ["cookie", "policy"]]


def test_tibetan_learns_a_name_of_several_syllables():
    fillers = "ཆུ རི ནམ ཤིང་ཏོག ཁང ལམ གཡག རྟ ཇ ཤ ཉི ཟླ སྐར".split()  # noqa: SIM905
    preparation = learned("bo", among("ཏཱ་ལའི་བླ་མ", fillers, "་"))
    assert list(preparation.tokens(["ཏཱ་ལའི་བླ་མ།", "ཏཱ་ལའི་བླ་མས།"])) == [["ཏཱ་ལའི་བླ་མ"]] * 2


def test_function_words_of_other_languages_go_and_their_homographs_stay():
    texts = {
        "en": ["The war made a hat for the son"] * 3,
        "de": ["Der Hut war alt"],
        "es": ["el equipo ganó el partido, the best of the year"],
    }
    words = {language: set(own.values()) for language, own in prepare_corpora(texts).id2word.items()}
    assert words["en"] == {"war", "make", "hat", "son"}
    assert "partido" in words["es"] and not {"the", "of"} & words["es"]


@pytest.mark.parametrize("block", [7, stream.BLOCK_FORMS])
def test_the_remembered_preparation_gives_the_bags_that_were_counted(block, monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_FORMS", block)
    texts = [*(document.text for document in sample_texts()["en"]), "", *among("New York"), *among("human rights")]
    prepared = prepare_corpora({"en": iter(texts)})
    again = prepared.preparations["en"].tokens(texts)
    assert list(map(prepared.id2word["en"].doc2bow, again)) == list(prepared.corpus["en"])


def test_entries_meet_names_whatever_their_capitals():
    texts = {"es": ["Viajó a China y a Estados Unidos con la OTAN."] * 3, "en": ["He left China, the US and NATO."] * 3}
    concepts = ConceptMap({"china": "china", "estados unidos": "us", "otan": "nato"}, ("es", "en"))
    expected = {("China", "China"), ("Estados Unidos", "US"), ("OTAN", "NATO")}
    assert links(prepare_corpora(texts, concepts), "es", "en") == expected


@pytest.mark.parametrize(
    ("language", "text", "entries"),
    [
        ("ko", "정부는 부산에서 경제를 논의했다", ["정부", "부산", "경제"]),
        ("vi", "chính phủ, nhà nước, y tế", ["chính phủ", "nhà nước", "y tế"]),
    ],
)
def test_entries_meet_segmented_words(language, text, entries):
    english = ["government", "state", "health"]
    prepared = prepare_corpora(
        {language: [text], "en": [", ".join(english)]}, ConceptMap(zip(entries, english, strict=True), (language, "en"))
    )
    assert links(prepared, language, "en") == {(a.replace(" ", "_"), b) for a, b in zip(entries, english, strict=True)}


@pytest.mark.parametrize("as_tokens", [False, True])
@pytest.mark.parametrize(
    ("language", "compound", "parts"),
    [
        ("de", "Hafenwetterbericht", ["Hafen", "Wetter", "Bericht"]),
        ("de", "Regierungsschule", ["Regierung", "Schule"]),
        ("fi", "satamakoulu", ["satama", "koulu"]),
        ("sv", "regeringsskola", ["regering", "skola"]),
        ("nl", "havenschool", ["haven", "school"]),
    ],
)
def test_a_compound_links_through_its_parts(language, compound, parts, as_tokens):
    english = FILLERS[: len(parts)]
    texts = {language: [[compound] if as_tokens else compound], "en": [english]}
    prepared = prepare_corpora(texts, ConceptMap(zip(parts, english, strict=True), (language, "en")))
    assert links(prepared, language, "en") == {(compound, word) for word in english}


def test_a_compound_links_to_the_phrase_of_its_parts():
    concepts = ConceptMap({"klima": "climate", "wandel": "change"}, ("de", "en"))
    prepared = prepare_corpora({"de": [["Klimawandel"]], "en": [*among("climate change"), "climate"]}, concepts)
    assert links(prepared, "de", "en") == {("Klimawandel", "climate_change")}


def test_the_component_can_learn_a_corpus():
    nlp = spacy.blank("en")
    nlp.add_pipe("jointlda_tokens").learn(among("New York"))
    assert nlp("New York")._.topic_tokens == ["New York"]


@pytest.mark.parametrize("seed", ["machine learning", "Machine-Learning", "machine learn*", "needed", "dat*"])
def test_a_seed_steers_its_topic_as_it_was_typed(seed):
    texts = ["machine learning needs data"] * 10 + ["the washing machine broke"] * 10 + ["children enjoy learning"] * 10
    model = JointLdaModel.from_texts({"en": texts}, seed_words={"ai": [seed]}, **QUICK | {"num_topics": 3})
    assert model.predict_labels(["machine learning needs data"]) == ["ai"]


def test_a_seed_that_matches_nothing_is_an_error():
    with pytest.raises(ValueError, match="'zebra\\*' is not in the vocabulary"):
        JointLdaModel.from_texts({"en": FILLERS}, seed_words={"zoo": ["river", "zebra*"]}, **QUICK)


@pytest.mark.parametrize("as_tokens", [False, True])
def test_an_update_keeps_to_the_limits_after_saving(as_tokens, tmp_path):
    def documents(words, size):
        texts = [f"newsletter, {words[n % len(words)]}, {FILLERS[n % 7]}" for n in range(size)]
        return [text.split(", ") for text in texts] if as_tokens else texts

    limits = {"no_above": 0.5, "no_below": 3, "keep_n": 14}
    JointLdaModel.from_texts({"en": documents(FILLERS, 120)}, preparation=limits, **QUICK).save(tmp_path / "model")
    model = JointLdaModel.load(tmp_path / "model")
    model.update_texts(documents(["lion"] * 5 + ["goat"] * 2, 7))
    assert set(model.id2word.values()) == {*FILLERS, "lion"}
    model.update_texts(documents(["tiger"] * 5 + ["zebra"] * 4, 9))
    assert set(model.id2word.values()) == {*FILLERS, "lion", "tiger"}


def test_an_update_learns_new_names_and_keeps_the_old_words():
    model = JointLdaModel.from_texts({"en": ["We clean the windows of NATO", "a river"]}, **QUICK)
    model.update_texts(["We told Sanders about Windows at NATO"] * 2)
    assert list(model.tokenize(["Sanders, Windows, NATO"])) == [["Sanders", "window", "NATO"]]
    assert {"Sanders", "window", "NATO"} <= set(model.id2word.values())


def test_a_column_of_texts_is_not_read_as_tokens():
    column = np.array(["team goal", "doctor nurse"] * 2, dtype=object).reshape(-1, 1)
    model = JointLdaModel.from_texts({"en": column}, **QUICK)
    model.update_texts(column)
    assert set(model.id2word.values()) == {"team", "goal", "doctor", "nurse"}
    assert np.allclose(model.infer(column), model.infer(column[:, 0].tolist()))
