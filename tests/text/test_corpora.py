import binascii
import gc
import random
import tracemalloc
from datetime import date

import pytest
from gensim.corpora import Dictionary
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.text import Document, counting, prepare_corpora
from gensim_jointlda.text.sample import sample_concepts, sample_texts


def bags(prepared, language):
    return [{prepared.id2word[language][word]: count for word, count in bag} for bag in prepared.corpus[language]]


def links(prepared, a, b):
    words = {language: list(prepared.id2word[language].values()) for language in (a, b)}
    pairs = prepared.concepts.resolve(words).pairs[a, b]
    return {(words[a][left], words[b][right]) for left, right in zip(pairs.left, pairs.right, strict=True)}


@given(st.lists(st.lists(st.sampled_from("abcdef"), max_size=9), max_size=12), st.integers(1, 3), st.integers(1, 20))
def test_counts_equal_gensims(documents, no_below, block):
    documents = [["a"]] * 3 + documents
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "BLOCK_TOKENS", block)
        prepared = prepare_corpora({"en": iter(documents)}, no_below=no_below, no_above=1)
    theirs, ours = Dictionary(documents), prepared.id2word["en"]
    theirs.filter_extremes(no_below, 1)
    assert bags(prepared, "en") == [{theirs[word]: n for word, n in theirs.doc2bow(doc)} for doc in documents]
    for table in ("dfs", "cfs"):
        ours_by_word, theirs_by_word = ({d[i]: n for i, n in getattr(d, table).items()} for d in (ours, theirs))
        assert ours_by_word == theirs_by_word


def test_every_kind_of_document_keeps_its_row():
    documents = ["Houses", "", Document("x", "the", labels="a", pair="p"), ["Houses"], [], Document(tokens=["cat"])]
    prepared = prepare_corpora({"English": documents})
    assert bags(prepared, "en") == [{"house": 1}, {}, {}, {"Houses": 1}, {}, {"cat": 1}]
    assert (prepared.ids["en"], prepared.labels["en"][2], prepared.pairs["en"][2]) == (
        [0, 1, "x", 3, 4, 5],
        ("a",),
        "p",
    )


def test_limits_follow_the_corpus():
    def kept(documents, **options):
        return set(prepare_corpora({"en": documents}, **options).id2word["en"].values())

    def corpus(size):
        return [["everywhere", f"once{n}", *(f"w{(n + step) % 40}" for step in range(5))] for n in range(size)]

    assert {"everywhere", "once0"} <= kept(corpus(20))
    assert kept(corpus(2000)) == {f"w{n}" for n in range(40)}
    assert kept([["a", "b"], ["a", "c"]] * 200) == {"a", "b", "c"}
    assert kept(corpus(20), keep_n=1) == {"everywhere"}
    assert "everywhere" not in kept(corpus(20), no_above={"EN": 0.9})


def test_a_rare_phrase_counts_as_its_words():
    texts = {"en": ["interest rates", "interest rates", "river bank", "river", "bank"], "es": ["tipo orilla"] * 2}
    concepts = ConceptMap([("interest rate", "tipos"), ("river bank", "orilla")], ("en", "es"))
    prepared = prepare_corpora(texts, concepts, no_below=2)
    assert bags(prepared, "en")[1:3] == [{"interest_rate": 1}, {"river": 1, "bank": 1}]
    assert next(prepared.preparations["en"].tokens(["river bank interest rate"])) == ["river", "bank", "interest_rate"]
    assert links(prepared, "en", "es") == {("interest_rate", "tipo")}


def test_entries_are_written_as_the_texts_and_borrowed_words_link():
    texts = {"en": ["The European Union runs schools on cookies"], "zh": ["欧盟的学校用cookies"]}
    concepts = ConceptMap([("European Union", "歐盟"), ("Schools", "學校")], ("en", "zh"))
    expected = {("European Union", "欧盟"), ("school", "学校"), ("cookie", "cookies")}
    assert links(prepare_corpora(texts, concepts), "en", "zh") == expected


@pytest.mark.parametrize(
    ("english", "entries"),
    [
        (["economi", "univers"], ["economy", "university"]),
        (["economy", "university"], ["economies", "universities"]),
        (["economies", "universities"], ["economy", "university"]),
        (["economy", "university"], ["economi", "univers"]),
    ],
)
@pytest.mark.parametrize(("chinese", "headwords"), [("经济 大学", "經濟 大學"), ("經濟 大學", "经济 大学")])
def test_final_tokens_stay_and_the_dictionary_fits_them(english, entries, chinese, headwords):
    concepts = ConceptMap(zip(entries, headwords.split(), strict=True), ("en", "zh"))
    prepared = prepare_corpora({"en": [english], "zh": [chinese.split()]}, concepts)
    assert links(prepared, "en", "zh") == set(zip(english, chinese.split(), strict=True))
    assert prepared.preparations == {"en": None, "zh": None}


def test_memory_does_not_hold_the_texts():
    text = "river " + " " * 100_000
    prepare_corpora({"en": [text]})
    tracemalloc.start()
    prepare_corpora({"en": (text + str(number) for number in range(300))})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * len(text)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["text"], {}, "map each language"),
        ({"en": "corpus.txt"}, {}, "read_documents"),
        ({"en": []}, {}, "no documents"),
        ({"en": ["the of"]}, {}, "No words are left"),
        ({"en": ["cat", None]}, {}, "Document 1"),
        ({"en": [[(0, 1)]]}, {}, "Bags of words"),
        ({"en": ["cat"], "English": ["dog"]}, {}, "twice"),
        ({"en": ["cat"]}, {"min_df": 2}, "Unknown option"),
        ({"en": ["cat"]}, {"no_above": 50}, "share"),
        ({"en": ["cat"]}, {"numbers": {"fr": False}}, "set for 'fr'"),
        ({"en": [["cat"]]}, {"pos": ["NOUN"]}, "final tokens"),
        ({"en": [["cat"]], "es": ["gato"]}, {"lemmatize": {"en": False}}, "final tokens"),
    ],
)
def test_bad_input(texts, options, message):
    with pytest.raises(ValueError, match=message):
        prepare_corpora(texts, **options)


def test_the_samples_topics_are_its_themes():
    texts = sample_texts()
    model = JointLdaModel.from_texts(texts, sample_concepts(), num_topics=6, random_state=0, workers=1)
    found = {
        (document.label, topic)
        for language, documents in texts.items()
        for document, topic in zip(documents, model.infer(documents, language).argmax(axis=1), strict=True)
    }
    assert len(found) == len({topic for _, topic in found}) == 6
    assert all(0.3 < coverage.linked_words / coverage.words < 0.8 for coverage in model.coverage.values())


def test_columns_in_the_wrong_order_are_still_an_error():
    with pytest.raises(ValueError, match="other order"):
        JointLdaModel.from_texts(sample_texts(), sample_concepts().swapped(), num_topics=6)


def test_a_frame_gives_texts_languages_and_metadata():
    frame = pytest.importorskip("pandas").DataFrame(
        {
            "text": ["Green fields", "Los campos verdes"],
            "language": ["en", "es"],
            "party": ["green", "red"],
            "date": ["2024-05-01", None],
        }
    )
    prepared = prepare_corpora(frame)
    assert bags(prepared, "es") == [{"campo": 1, "verde": 1}]
    assert prepared.metadata == {"en": [{"party": "green", "date": date(2024, 5, 1)}], "es": [{"party": "red"}]}
    assert bags(prepare_corpora({"es": frame[1:]}), "es") == bags(prepared, "es")


@pytest.mark.parametrize(("russian", "kept"), [(30, True), (48, False), (80, False)])
def test_no_above_keeps_or_drops_a_word_with_its_translation(russian, kept):
    def corpus(common, times, other):
        return [[f"{other}{n % 20}", *(common if n < times else [])] for n in range(100)]

    texts = {"en": corpus(["file", "linux"], 60, "w"), "ru": corpus(["файл", "Linux"], russian, "с")}
    prepared = prepare_corpora(texts, ConceptMap({"file": "файл"}, ("en", "ru")), no_above=0.5)
    words = {word for vocabulary in prepared.id2word.values() for word in vocabulary.values()}
    assert [word in words for word in ("file", "файл", "linux", "Linux")] == [kept] * 4


def test_raw_text_that_is_already_stemmed_meets_the_dictionary():
    concepts = ConceptMap({"police": "警察", "history": "历史", "engine": "引擎", "gun": "枪"}, ("en", "zh"))
    prepared = prepare_corpora({"en": ["polic histori engin gun"], "zh": ["警察 历史 引擎 枪"]}, concepts)
    assert links(prepared, "en", "zh") == {("polic", "警察"), ("histori", "历史"), ("engin", "引擎"), ("gun", "枪")}


def test_the_garbage_collector_runs_while_documents_are_read_and_after_an_error():
    def documents():
        assert gc.isenabled()
        yield "the"

    with pytest.raises(ValueError, match="No words are left"):
        prepare_corpora({"en": documents()})
    assert gc.isenabled()


def test_entries_outside_the_corpus_reach_its_words_and_wait_for_later_ones():
    pairs = [("connect", "conectarse"), ("houses", "casas"), ("giraffes", "jirafas"), ("zorblax", "zorblaxes")]
    prepared = prepare_corpora({"en": ["connect house"], "es": ["conectar casa"]}, ConceptMap(pairs, ("en", "es")))
    assert links(prepared, "en", "es") == {("connect", "conectar"), ("house", "casa")}
    assert {("giraffe", "jirafa"), ("zorblax", "zorblaxes")} < set(prepared.concepts.pairs("en", "es"))


def test_a_large_stemmed_vocabulary_is_told_from_one_of_lemmas():
    stems = [f"{a}{b}{c}olog" for a in "bcdfghklm" for b in "aeiou" for c in "bcdfghklmnprst"]
    concepts = ConceptMap([(stem + "ical", f"词{n}") for n, stem in enumerate(stems)], ("en", "zh"))
    chinese = [[f"词{n}" for n in range(len(stems))]]
    assert len(links(prepare_corpora({"en": [stems], "zh": chinese}, concepts), "en", "zh")) == len(stems) > 500
    assert not links(prepare_corpora({"en": [[stem + "ism" for stem in stems]], "zh": chinese}, concepts), "en", "zh")


def test_a_uuencoded_file_gives_no_words():
    lines = (binascii.b2a_uu(random.Random(seed).randbytes(45), backtick=True).decode() for seed in range(50))
    assert list(prepare_corpora({"en": ["My picture:\n" + "".join(lines)]}).id2word["en"].values()) == ["picture"]
