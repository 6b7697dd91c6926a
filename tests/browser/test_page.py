"""What the page holds, read from its data without a browser."""

import base64
import datetime
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda import JointLdaModel
from gensim_jointlda.browser import survey, words
from gensim_jointlda.browser.packing import to_json
from gensim_jointlda.browser.topic_map import topic_map
from gensim_jointlda.text import Document, Documents


def decode(text):
    def array(node):
        if "typedArray" not in node:
            return node
        return np.frombuffer(base64.b64decode(node["base64"]), node["typedArray"].removesuffix("Array").lower())

    return json.loads(text, object_hook=array)


def data_of(page):
    return decode(re.search('type="application/json">(.*?)</script>', page.html)[1])


def pieces_of(holding, row):
    text = holding["text"]
    return [text["pieces"][piece] for piece in text["sequence"][text["starts"][row] : text["starts"][row + 1]]]


@given(st.lists(st.integers(-(2**31), 2**31 - 1) | st.sampled_from([-129, -1, 127, 128, 256, 32768, 65536])), st.text())
def test_arrays_and_text_survive_packing(numbers, text):
    packed = to_json([np.array(numbers, np.int64), f"</script>{text}"])
    assert "<" not in packed and "64Array" not in packed
    array, string = decode(packed)
    assert (array.tolist(), string) == (numbers, f"</script>{text}")


@given(st.text(min_size=1), st.none() | st.lists(st.text(max_size=2)))
def test_any_text_is_held_exactly(trained, text, tokens):
    _, (english, _) = data_of(trained.browse(documents={"en": [Document(text=text, tokens=tokens)]}))
    assert "".join(pieces_of(english, 0)) == text


def test_tokens_that_come_with_a_text_are_found_as_whole_words(trained):
    document = Document(text="Because BANKS bank 音乐会", tokens=["音乐", "be", "bank", "音乐会"])
    _, (english, _) = data_of(trained.browse(documents={"en": [document]}))
    assert pieces_of(english, 0) == ["Because BANKS ", "bank", " ", "音乐会", ""]


def test_the_limit_holds_and_keeps_each_topics_best(trained, texts):
    page = trained.browse(documents=texts, megabytes=0.03)
    assert len(page.html.encode()) - len(trained.browse(documents=texts, megabytes=0).html.encode()) <= 30_000
    for language, holding in zip(texts, data_of(page)[1], strict=True):
        held = holding["positions"].tolist()
        assert 6 <= len(held) < 96 and f"leaves out the {96 - len(held)} " in page.summary
        assert holding["ids"] == [texts[language][position].id for position in held]
        assert ["".join(pieces_of(holding, row)) for row in range(len(held))] == [texts[language][p].text for p in held]
        lengths = trained.bags(texts[language], language).sum(axis=1)
        scores = trained.infer(texts[language], language) * (lengths / (lengths + 1 + np.median(lengths)))[:, None]
        assert set(scores.argmax(axis=0).tolist()) <= set(held)


def test_a_long_document_is_cut_and_the_page_says_so(trained):
    page = trained.browse(documents={"en": ["guitar " * 10_000, ["song"] * 10_000]})
    english = data_of(page)[1][0]
    assert (len("".join(pieces_of(english, 0))), len(pieces_of(english, 1))) == (20_000, 3_000)
    assert "Of 2 long ones, it holds only the start" in page.summary


def test_a_large_vocabulary_keeps_every_topics_top_words(trained, monkeypatch):
    monkeypatch.setattr(words, "PAGE_WORDS", 20)
    monkeypatch.setattr(words, "WORDS_PER_TOPIC", 5)
    english = data_of(trained.browse())[0]["languages"][0]
    assert len(english["words"]) <= 40 < english["vocabulary"]
    assert {word for topic in range(6) for word, _ in trained.view("en").show_topic(topic, 3)} <= set(english["words"])


def test_coherence_of_a_large_corpus_comes_from_evenly_spaced_documents(trained, texts, monkeypatch):
    tokens = list(trained.tokenize(texts["en"], "en"))
    monkeypatch.setattr(survey, "COHERENCE_TOKENS", 0.6 * sum(map(len, tokens)))
    expected = trained.coherence({"en": tokens[::2]}, topn=10)["en"].per_topic
    assert survey.Survey(trained, "en", tokens).coherence() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("last", "periods"),
    [
        (datetime.datetime(2020, 1, 3, 12), ["2020-01-01", "2020-01-02", "2020-01-03"]),
        (datetime.date(2020, 5, 31), ["2020-01", "2020-02", "2020-03", "2020-04", "2020-05"]),
        (datetime.date(2024, 1, 1), ["2020", "2021", "2022", "2023", "2024"]),
    ],
)
def test_periods_suit_the_dates(trained, last, periods):
    documents = [Document(text="song", date=date) for date in (datetime.date(2020, 1, 1), None, last)]
    overview = data_of(trained.browse(documents={"en": documents}))[0]
    assert overview["periods"] == periods
    assert overview["languages"][0]["periods"]["counts"].tolist() == [1, *[0] * (len(periods) - 2), 1]


@pytest.mark.parametrize("count", [1, 2, 3, 60])
def test_the_map_keeps_related_topics_together_and_circles_apart(count):
    random, group = np.random.default_rng(0), np.arange(count) % 3
    topics = np.array([random.dirichlet(np.where(np.arange(90) // 30 == own, 1, 0.01)) for own in group])
    drawn = topic_map([topics], np.ones((count, 1)), random.dirichlet(np.full(count, 2)))
    circles = np.array(drawn["circles"])
    centres, radii = circles[:, :2], circles[:, 2:]
    assert (centres >= radii).all() and (centres + radii <= [drawn["width"], drawn["height"]]).all()
    distances = np.linalg.norm(centres[:, None] - centres, axis=2) + np.diag(np.full(count, np.inf))
    assert (distances > radii + radii.T).all()
    assert count <= 3 or (group[distances.argmin(axis=1)] == group).mean() > 0.85


def test_streams_and_saved_models_give_the_same_page(trained, texts, tmp_path):
    trained.save(tmp_path / "model")
    loaded = JointLdaModel.load(tmp_path / "model", mmap="r")
    page = loaded.browse(tmp_path / "page.html", {"English": iter(texts["en"]), "ES": iter(texts["es"])})
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == trained.browse(documents=texts).html
    assert "<iframe" not in page._repr_html_()


def test_a_large_stream_is_read_again_and_not_kept(trained, texts, monkeypatch):
    passes = []
    stream = {"en": Documents(lambda: passes.append(1) or texts["en"])}
    kept = trained.browse(documents=stream).html
    assert len(passes) == 1
    monkeypatch.setattr(survey, "KEPT_BYTES", 1000)
    assert trained.browse(documents=stream).html == kept
    assert len(passes) == 3


def test_texts_reach_neither_the_model_file_nor_a_page_built_without_them(model, texts, tmp_path):
    model.browse(documents=texts)
    model.save(tmp_path / "model")
    written = (tmp_path / "model").read_bytes() + model.browse().html.encode()
    for document in (*texts["en"], *texts["es"]):
        assert document.text[:30].encode() not in written
        assert json.dumps(document.text[:30])[1:-1].encode() not in written


def test_a_model_saved_without_its_documents_still_has_a_page(trained, tmp_path):
    trained.save(tmp_path / "model", ignore="documents")
    assert [holding["ids"] for holding in data_of(JointLdaModel.load(tmp_path / "model").browse())[1]] == [[], []]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": {"en": []}}, "first argument is the file"),
        ({"documents": ["song"]}, "per language"),
        ({"documents": {"fr": ["chanson"]}}, "fr"),
        ({"documents": {"en": "texts.csv"}}, "read_documents"),
        ({"documents": {"en": [Document(text="song", date="2020")]}}, "datetime.date"),
        ({"megabytes": -1}, "megabytes"),
    ],
)
def test_bad_arguments_leave_the_old_page(trained, tmp_path, options, message):
    path = tmp_path / "page.html"
    path.write_text("old")
    with pytest.raises(ValueError, match=message):
        trained.browse(**{"path": path} | options)
    assert path.read_text() == "old"


def test_an_untrained_model_has_no_page():
    untrained = JointLdaModel(None, 2, {0: "a"})
    assert untrained._repr_html_() is None
    with pytest.raises(ValueError, match="not been trained"):
        untrained.browse()
