import pytest

from gensim_jointlda import ConceptMap
from gensim_jointlda.concepts import read_dictionaries

SAMPLES = {
    "English": ["The house, the tree and the hotel."],
    "es": ["La casa y el árbol del hotel."],
    "de": ["haus", "baum"],
    "zh": ["这座房子旁边有树木 house"],
    "he": ["בַּיִת"],
}


def test_the_corpora_name_the_columns_of_each_file(write):
    texts = ["casa house\nárbol tree\nhotel hotel", "house Haus\ntree Baum", "房子 casa", "בית tree"]
    concepts = read_dictionaries(map(write, texts), {language: iter(texts) for language, texts in SAMPLES.items()})
    assert concepts.languages == ("en", "es", "de", "zh", "he")
    assert concepts.pairs("en", "es") == [("hotel", "hotel"), ("house", "casa"), ("tree", "árbol")]
    assert concepts.pairs("de", "en") == [("baum", "tree"), ("haus", "house")]
    assert concepts.pairs("zh", "es") == [("房子", "casa")]
    assert concepts.pairs("he", "en") == [("בית", "tree")]


def test_the_script_decides_where_no_word_is_found(write):
    assert read_dictionaries([write("學校 house")], SAMPLES).pairs("zh", "en") == [("學校", "house")]


def test_names_in_the_file_or_before_the_path_win(write):
    expected = ConceptMap([("house", "casa")], ("es", "en"))
    assert read_dictionaries([write("es,en\nhouse,casa")], SAMPLES) == expected
    assert read_dictionaries([f"es,en={write('house casa')}"], SAMPLES) == expected


def test_a_small_corpus_beside_a_large_one(write):
    path = write("".join(f"e{n} s{n}\n" for n in range(5000)))
    concepts = read_dictionaries([path], {"es": ["s1 s2"], "en": [f"e{n}" for n in range(5000)]})
    assert concepts.translations("e7", "en", "es") == ["s7"]


@pytest.mark.parametrize("text", ["house дом", "".join(f"e{n} f{n}\n" for n in range(500))])
def test_a_dictionary_of_another_language_is_refused(write, text):
    samples = {"en": ["house", *(f"e{n}" for n in range(500))], "es": [f"s{n}" for n in range(500)]}
    with pytest.raises(ValueError, match="not in the language of a corpus"):
        read_dictionaries([write(text)], samples)
