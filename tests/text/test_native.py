"""The compiled loops against plain Python, and against simplemma's own reader."""

import lzma
import random
from collections import Counter

import numpy as np
import pytest
from gensim_jointlda._native.lemmas import LemmaTable
from gensim_jointlda._native.pieces import FormNumbers, plain_forms, spaced_pieces
from hypothesis import given, settings
from hypothesis import strategies as st
from simplemma.strategies.dictionaries import dictionary_factory

from gensim_jointlda.text import Preparation, prepare_corpora
from gensim_jointlda.text.counting import count_block
from gensim_jointlda.text.learning import stream
from gensim_jointlda.text.rules import lemmas, rules_for
from gensim_jointlda.text.sample import sample_concepts, sample_texts
from gensim_jointlda.text.spelling import split_forms

SEEDED = settings(derandomize=True, deadline=None, max_examples=300)
TEXTS = st.lists(st.sampled_from([*"aB \n\n\t.é\u2003😀", "word " * 11, "Long" * 13]), max_size=30).map("".join)


def stored(code):
    return lzma.decompress((dictionary_factory.DATA_FOLDER / f"{code}.plzma").read_bytes())


@pytest.mark.parametrize("code", ["en", "he", "ms", "sw"])  # The Swahili table is written backwards.
def test_a_table_of_lemmas_agrees_with_simplemma(code):
    table, theirs = LemmaTable(stored(code)), dictionary_factory.DefaultDictionaryFactory().get_dictionary(code)
    forms = list(theirs)
    others = [changed for form in forms[::7] for changed in (form[:-1], form + "s", form.upper())]
    words = [*forms, *others, "", "\0", "\U0010ffff", "x" * 5000]
    assert list(map(table.get, words)) == list(map(theirs.get, words))
    assert table.get("\ud800") is None


def test_a_damaged_table_is_refused_or_harmless():
    data, chance = stored("ms"), random.Random(0)
    for wrong in (b"", data[:5], data[:6], data[:-1], data + b"\0", b"other" + data):
        with pytest.raises(ValueError, match="table of lemmas"):
            LemmaTable(wrong)
    refused = 0
    for place in chance.sample(range(9, len(data)), 100):
        try:
            LemmaTable(data[:place] + b"\xff" + data[place + 1 :]).get("makan")
        except ValueError:
            refused += 1
    assert refused


@pytest.mark.parametrize("has_other_format", [False, True])
def test_no_table_of_lemmas_is_loaded_twice(monkeypatch, has_other_format):
    loads = []

    def load(data):
        loads.append(len(data))
        return LemmaTable(b"" if has_other_format else data)

    monkeypatch.setattr(lemmas, "LemmaTable", load)
    lemmas.lemmas_for.cache_clear()
    languages = ["ms", "id"] if has_other_format else "ast cy eo gd gl gv ka la mk ms".split()  # noqa: SIM905
    for language in languages * 2:
        list(Preparation(language).tokens(["alfa"]))
    assert list(Preparation("ms").tokens(["bukunya"])) == [["buku"]]
    lemmas.lemmas_for.cache_clear()
    assert len(loads) == len(languages)


@SEEDED
@given(TEXTS)
def test_pieces_are_those_of_split_with_the_ends_of_paragraphs(text):
    pieces, is_wrapped = [], True
    for line in text.split("\n"):
        words = line.split()
        pieces += ["\n"] * bool(not is_wrapped and words and not words[0][0].islower()) + words
        is_wrapped = 50 <= len(line) <= 100
    assert spaced_pieces(text) == pieces


@pytest.mark.parametrize("language", ["en", "de", "fi", "vi"])
def test_plain_forms_are_those_of_the_full_pattern(language):
    special, chance, plain = rules_for(language).special_forms, random.Random(0), 0
    parts = [*map(chr, range(33, 127)), *"é×Я«»“”„¿¡…–—’.,'_:", *["a", "C", "EE", "7", "Lehrer", "in", "com"] * 9]
    for _ in range(30_000):
        piece = "".join(chance.choices(parts, k=chance.randint(1, 5)))
        if forms := plain_forms(piece, not special):
            assert forms == split_forms(piece, special)
            plain += 1
    assert plain > 5000


@SEEDED
@given(st.lists(TEXTS, max_size=6), st.sampled_from([2, 1000]))
def test_numbered_forms_spell_the_texts(texts, cached):
    rules, numbers = rules_for("en"), {"\n": 0}
    collected = FormNumbers(numbers, rules.forms, 48, cached)
    expected = [form for text in texts for piece in spaced_pieces(text) for form in rules.forms(piece)]
    for text in texts:
        collected.add_text(text)
    for text in texts:
        collected.add_pieces(spaced_pieces(text))
    assert [list(numbers)[number] for number in collected.take()] == expected * 2


@SEEDED
@given(st.lists(st.lists(st.integers(-1, 5), max_size=8), max_size=6))
def test_rows_count_their_tokens(rows):
    tokens = np.array([token for row in rows for token in row], np.int32)
    counts = count_block(tokens, np.cumsum([0, *map(len, rows)], dtype=np.int64), 6)
    assert counts.toarray().tolist() == [[row.count(word) for word in range(6)] for row in rows]


def test_a_corpus_is_counted_as_its_preparation_splits_each_text():
    texts = {language: [document.text for document in own] for language, own in sample_texts().items()}
    texts["en"] = [*texts["en"], *["The will of the European Union. A can of the Union"] * 9]
    prepared = prepare_corpora(texts, sample_concepts(), phrases={"en": ["European Union"]}, no_below=1, no_above=1)
    for language, own in texts.items():
        words = prepared.id2word[language]
        counted = [{words[word]: count for word, count in bag} for bag in prepared.corpus[language]]
        assert counted == list(map(Counter, prepared.preparations[language].tokens(own)))


def test_the_number_of_workers_changes_nothing(monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_FORMS", 300)
    one, three = (prepare_corpora(sample_texts(), sample_concepts(), workers=workers) for workers in (1, 3))
    assert (one.concepts, one.preparations) == (three.concepts, three.preparations)
    for language, corpus in one.corpus.items():
        assert list(corpus) == list(three.corpus[language])
        assert all(bag == sorted(bag) for bag in corpus)
        assert one.id2word[language].token2id == three.id2word[language].token2id
