import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda import ConceptMap
from gensim_jointlda.concepts import dictionary_coverage, fold

EN_ES = ("en", "es")
word = st.text("abAB", min_size=1, max_size=2)
rows = st.lists(st.tuples(word, word, st.sampled_from([0.25, 1.0, 3.0])), max_size=12)
any_word = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("\"',;#=-( "), max_size=6)


@st.composite
def maps(draw):
    weighted = st.lists(st.tuples(any_word, any_word, st.floats(0, 1e9)), max_size=5)
    members = st.dictionaries(st.sampled_from(["en", "es", "mine"]), st.lists(any_word, max_size=3))
    forms = st.dictionaries(any_word, st.dictionaries(any_word, st.floats(0.01, 9), max_size=3), max_size=3)
    return ConceptMap([("a", "b"), *draw(weighted)], EN_ES).merge(
        ConceptMap(draw(weighted), ("mine", "en")),
        ConceptMap.from_synsets(draw(st.lists(members, max_size=3))),
        ConceptMap.from_analyses(draw(forms), "es"),
    )


def heaviest(triples):
    best = {}
    for left, right, weight in triples:
        best[left, right] = max(weight, best.get((left, right), 0))
    return sorted((*pair, weight) for pair, weight in best.items())


@given(rows, st.randoms())
def test_a_map_is_a_set(rows, random):
    other = [(right.upper(), f" {left}", weight) for left, right, weight in rows * 2]
    random.shuffle(other)
    concepts = ConceptMap(rows, EN_ES)
    assert concepts == ConceptMap(other, ("Spanish", "ENG"))
    assert concepts.weighted_pairs(*EN_ES) == heaviest((a.lower(), b.lower(), weight) for a, b, weight in rows)
    assert concepts != concepts | ConceptMap([("c", "c")], EN_ES)


@given(rows, st.lists(word, unique=True), st.lists(word, unique=True))
def test_resolve_agrees_with_a_naive_search(rows, english, spanish):
    found = ConceptMap([*rows, ("c", "c")], EN_ES).resolve({"ES": spanish, "de": ["a"], "en": english}).pairs
    assert list(found) == [("ES", "en")]
    assert list(zip(*found["ES", "en"], strict=True)) == heaviest(
        (i, j, weight)
        for left, right, weight in rows
        for i, s in enumerate(spanish)
        for j, e in enumerate(english)
        if (e.lower(), s.lower()) == (left.lower(), right.lower())
    )


@given(rows, rows)
def test_merge_and_swap(first, second):
    merged = ConceptMap(first, EN_ES) | ConceptMap(second, ("es", "en")).swapped()
    assert merged == ConceptMap(first + second, EN_ES)


@given(rows, rows)
def test_pivot_agrees_with_a_naive_join(first, second):
    spanish, german = ConceptMap(first, ("es", "en")), ConceptMap(second, ("de", "en"))
    expected = {}
    for es, via, weight in spanish.weighted_pairs("es", "en"):
        for de, other, factor in german.weighted_pairs("de", "en"):
            if via == other:
                sizes = len(spanish.translations(es, "es", "en")) + len(german.translations(de, "de", "en"))
                expected[es, de] = expected.get((es, de), 0) + 2 * weight * factor / sizes
    joined = (spanish | german).pivot("English")
    assert joined.languages == ("es", "de")
    assert {(es, de): weight for es, de, weight in joined.weighted_pairs("es", "de")} == pytest.approx(expected)


@given(maps(), st.sampled_from(["a.tsv", "a.csv", "a.txt.gz"]))
def test_saving_loses_nothing(tmp_path_factory, concepts, name):
    concepts.save(path := tmp_path_factory.mktemp("saved") / name)
    assert ConceptMap.from_file(path) == concepts
    assert ConceptMap.from_arrays(*concepts.to_arrays()) == concepts == pickle.loads(pickle.dumps(concepts))


@given(any_word)
def test_folding_twice_changes_nothing(word):
    assert fold(fold(word)) == fold(word)


def test_spellings_that_match():
    concepts = ConceptMap({"European  Union": "Unio\u0301n Europea", "İzmir": ["Esmirna"]}, EN_ES)
    assert concepts.translations("european_union", *EN_ES) == ["unión europea"]
    assert concepts.translations("izmir", *EN_ES) == ["esmirna"]
    assert concepts.translations("absent", *EN_ES) == []
    pairs = concepts.resolve({"en": ["a", "European_Union"], "es": ["unión_europea"]}).pairs[EN_ES]
    assert (pairs.left.tolist(), pairs.right.tolist()) == ([1], [0])


def test_rows_of_three_languages_link_each_two():
    concepts = ConceptMap([("house", "casa", "Haus"), ("home", None, "Heim")], ("en", "es", "de"))
    assert len(concepts) == 4
    assert concepts.pairs("de", "es") == [("haus", "casa")]


def test_synonym_sets():
    concepts = ConceptMap.from_synsets([{"en": ["car", "Auto"], "es": "coche"}, {"en": ["big", "large"]}])
    assert concepts.pairs("es", "en") == [("coche", "auto"), ("coche", "car")]
    resolved = concepts.resolve({"en": ["car", "big", "auto"], "es": ["coche"]})
    assert resolved == ({}, [(("en", 0), ("en", 2), ("es", 0))])


def test_normalising_merges_and_drops_words_and_keeps_analyses():
    analyses = ConceptMap.from_analyses({"Vino": {"vino": 3, "venir": 1}, "casa": ["casa", "casar"]}, "Spanish")
    concepts = ConceptMap([("houses", "casas", 0.5), ("house", "casas"), ("the", "el")], EN_ES) | analyses
    lemmas = concepts.normalised({"en": lambda words: [None if w == "the" else w.rstrip("s") for w in words]})
    assert lemmas.weighted_pairs(*EN_ES) == [("house", "casas", 1)]
    assert lemmas.words("es") == ["casas"]
    assert lemmas.analyses == {
        "es": {"casa": (("casa", 0.5), ("casar", 0.5)), "vino": (("venir", 0.25), ("vino", 0.75))}
    }


def test_coverage():
    concepts = ConceptMap([("wine", "vino"), ("tree", "árbol")], EN_ES)
    concepts |= ConceptMap.from_analyses({"vinos": ["vino"]}, "es")
    english = {"Wine": 3, "tree": 2, "cat": 4, "linux": 1}
    reports = dictionary_coverage(concepts, {"en": english, "es": {"vinos": 2, "linux": 1}})
    assert reports == {"en": ((4, 1, 10, 3), [("cat", 4), ("tree", 2)]), "es": ((2, 1, 3, 2), [])}
    assert dictionary_coverage(concepts, {"en": english})["en"] == ((4, 2, 10, 5), [("cat", 4), ("linux", 1)])


@pytest.mark.parametrize(
    ("pairs", "languages", "message"),
    [
        ([("a", "b")], "en", "one language per column"),
        ([("a", "b")], ("en", "English"), "twice"),
        ([("a",)], ("en",), "two or more"),
        (["ab"], EN_ES, "one word for each"),
        ([3], EN_ES, "one word for each"),
        ([("a", "b", "c")], EN_ES, "one word for each"),
        ([("a", 1)], EN_ES, "in place of a word"),
        ([("a", "b", -1)], EN_ES, "weight"),
        ([("a", "b", float("nan"))], EN_ES, "weight"),
        ("words.txt", EN_ES, "from_file"),
    ],
)
def test_bad_entries(pairs, languages, message):
    with pytest.raises(ValueError, match=message):
        ConceptMap(pairs, languages)


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("left.0", np.array([0, 2], np.int32)),
        ("left.0", np.array([1, 0], np.int32)),
        ("right.0", np.array([-1, 0], np.int32)),
        ("right.0", np.array([0], np.int32)),
        ("weight.0", np.array([1, np.nan])),
        ("words.0", np.frombuffer(b"[1, 2]", np.uint8)),
        ("synset_sizes", np.array([2], np.int32)),
    ],
)
def test_damaged_arrays_are_refused(name, array):
    meta, arrays = ConceptMap([("a", "b"), ("c", "d")], EN_ES).to_arrays()
    with pytest.raises(ValueError, match="damaged"):
        ConceptMap.from_arrays(meta, arrays | {name: array})
