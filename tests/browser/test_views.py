"""Walks the page in Chromium, and checks what it shows against the model."""

from urllib.parse import quote

import numpy as np
import pytest

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.text import Document

MARKUP = "</script><!--<img/src=x/onerror=alert(1)>\"'&amp;$title#?%"


@pytest.fixture(scope="module")
def sample_page(trained, texts):
    return trained.browse(documents=texts).html


def card(page, title):
    return page.locator("section", has=page.locator("h2", has_text=title))


def shown(locator):
    return locator.all_text_contents()


def percents(locator):
    return [float(text.rstrip("%")) / 100 for text in shown(locator)]


def go(page, view):
    page.evaluate("view => { location.hash = '#/' + view }", view)


def word_rows(page):
    return page.locator(".words tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.querySelector('a')?.textContent ?? null))"
    )


def topic_of(model, word, language="en"):
    view = model.view(language)
    return int(view.get_topics()[:, view.id2word.token2id[word]].argmax())


def test_overview_gives_each_topics_size_shares_and_coherence(visit, sample_page, trained, texts):
    page = visit(sample_page)
    assert list(map(int, shown(page.locator(".topics .badge")))) == np.argsort(-trained.topic_sizes()).tolist()
    page.get_by_role("button", name="Topic").click()
    shares = trained.topic_language_shares()
    coherence = np.column_stack([result.per_topic for result in trained.coherence(texts, topn=10).values()])
    assert percents(page.locator("[data-label=Size] .figure")) == pytest.approx(trained.topic_sizes(), abs=0.006)
    assert percents(page.locator(".topics .split span")) == pytest.approx(shares.ravel(), abs=0.006)
    figures = [float(text.replace("−", "-")) for text in shown(page.locator("[data-label=Coherence] .figure"))]
    assert figures == pytest.approx((coherence * shares).sum(axis=1), abs=0.006)


def test_from_topic_to_document_to_word_and_back(visit, sample_page):
    page = visit(sample_page)
    steps = [
        (".bubble .disc", "#/topic/"),
        (".documents a", "#/document/en/"),
        (".documents a", "#/document/es/"),
        (".text .coloured", "#/word/es/"),
        (".senses a.word", "#/word/en/"),
        (".senses a.topic", "#/topic/"),
        ("a.more", "#/documents/en?topic="),
        ("nav a:has-text('Documents')", "#/documents"),
        ("a.button:has-text('Next')", "page=2"),
    ]
    seen = []
    for link, address in steps:
        seen.append((page.url, page.title()))
        page.locator(link).first.click(force=True)
        assert address in page.url
    for url, title in reversed(seen):
        page.go_back()
        assert (page.url, page.title()) == (url, title)
    page.go_forward()
    page.reload()
    assert (page.url, page.title()) == seen[1]


def test_back_returns_to_the_same_place_in_the_list(visit, sample_page):
    page = visit(sample_page, "documents/es")
    page.locator(".documents a").last.click()
    assert page.evaluate("scrollY") == 0
    page.go_back()
    assert page.evaluate("scrollY") > 1000


@pytest.mark.parametrize("relevance", [0, 0.6, 1])
def test_relevance_ranks_words_as_pyldavis_does(visit, texts, relevance):
    ldavis = pytest.importorskip("pyLDAvis")
    model = JointLdaModel.from_texts({"en": texts["en"]}, num_topics=6, sweeps=30, random_state=0, workers=1)
    words, sizes = list(model.id2word.values()), model.topic_sizes()
    prepared = ldavis.prepare(
        model.get_topics(), sizes[None], [1000], words, model.word_counts(), R=50, lambda_step=0.2, n_jobs=1,
        sort_topics=False, start_index=0,
    )  # fmt: skip
    theirs = prepared.topic_info[prepared.topic_info.Category == "Topic2"].set_index("Term")
    scores = relevance * theirs.logprob + (1 - relevance) * theirs.loglift
    page = visit(model.browse().html, "topic/2")
    page.get_by_role("slider").fill(str(relevance))
    ours = [word for (word,) in word_rows(page)]
    assert scores[ours].tolist() == pytest.approx(scores.nlargest(15).tolist(), abs=1e-3)
    page.reload()
    assert [word for (word,) in word_rows(page)] == ours


def test_rows_hold_translations_and_mark_learned_ones(visit, with_learned_link):
    model, documents = with_learned_link
    page = visit(model.browse(documents=documents).html, "topic/0")
    assert sorted(word_rows(page)[:3]) == [["cat", "gato"], ["dog", "perro"], ["horse", "caballo"]]
    assert shown(page.locator(".words tr", has=page.locator(".learned")).locator("a")) == ["cat", "gato"]
    go(page, "word/es/gato")
    assert shown(page.locator(".senses .translation")) == ["catlearned"]


def test_a_topic_of_one_language_stands_out(visit, with_learned_link):
    page = visit(with_learned_link[0].browse().html)
    assert shown(page.locator(".bubble.alone .number")) == ["2"]
    for place in (".topics tr", ".leaning li"):
        assert shown(page.locator(place, has_text="Spanish only").locator(".badge")) == ["2"]


def test_topic_shows_its_documents_labels_and_course(visit, sample_page, trained, texts):
    topic = topic_of(trained, "guitar")
    page = visit(sample_page, f"topic/{topic}")
    assert shown(page.locator(".documents .tag")) == ["music"] * 12
    assert shown(page.locator(".labels bdi"))[0] == "music"
    shares = trained.infer(texts["es"], "es")[:, topic]
    on_label = shares[[document.label == "music" for document in texts["es"]]]
    assert percents(page.locator(".labels .figure"))[1] == pytest.approx(on_label.mean(), abs=0.006)
    in_march = shares[[document.date.month == 3 for document in texts["es"]]]
    label = page.locator(".dot[title^='Spanish, 2024-03']").get_attribute("title").split()
    assert float(label[2].rstrip("%")) / 100 == pytest.approx(in_march.mean(), abs=0.006)
    assert int(label[4]) == len(in_march)


def test_document_is_whole_and_coloured_by_topic(visit, trained, texts):
    text = "The guitarists played songs at the concert.\n  Doctors treated the patient in hospital."
    page = visit(trained.browse(documents={"en": [text], "es": texts["es"]}).html, "document/en/1")
    assert shown(page.locator(".text")) == [text]
    for form, word in (("songs", "song"), ("Doctors", "doctor")):
        assert page.locator(".text a", has_text=form).get_attribute("title") == f"Topic {topic_of(trained, word)}"
    topics = list(map(int, shown(page.locator(".mixture .badge"))))
    assert percents(page.locator(".mixture .figure")) == pytest.approx(trained.infer([text], "en")[0, topics], abs=6e-3)
    assert set(shown(card(page, "Spanish documents").locator(".tag"))) <= {"music", "health"}


def test_closest_document_is_the_translation(visit, trained, texts):
    spanish = [*texts["es"], Document("target", "El pianista y la orquesta graban una melodía con guitarra y voz.")]
    english = ["The pianist and the orchestra record a melody with guitar and voice."]
    page = visit(trained.browse(documents={"en": english, "es": spanish}).html, "document/en/1")
    assert "target" in shown(card(page, "Spanish documents").locator("li"))[0]


def test_a_words_translation_depends_on_the_topic(visit):
    money, river = (
        (["bank", "loan", "debt"], ["banco", "crédito", "deuda"]),
        (["bank", "river", "fish"], ["orilla", "río", "pez"]),
    )
    concepts = ConceptMap([*zip(*money, strict=True), *zip(*river, strict=True)], ("en", "es"))
    corpora = {language: [money[side] * 4, river[side] * 4] * 20 for side, language in enumerate(("en", "es"))}
    model = JointLdaModel.from_texts(
        corpora, concepts, preparation={"no_above": 1}, num_topics=2, sweeps=60, random_state=0
    )
    page = visit(model.browse().html, "word/en/bank")
    rows = page.locator(".senses tbody tr").all()
    found = {int(row.locator(".badge").text_content()): shown(row.locator("a.word"))[0] for row in rows}
    assert found == {topic_of(model, "loan"): "banco", topic_of(model, "fish"): "orilla"}
    assert found == {topic: model.translate("bank", "en", "es", topic=topic)[0][0] for topic in found}


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("MUSICA", "word/es/música"),
        ("songs", "word/en/song"),
        ("tasa de", "word/es/tasa_de_interés"),
        ("es-5", "document/es/5"),
    ],
)
def test_search_by_keyboard(visit, sample_page, query, address):
    page = visit(sample_page)
    page.keyboard.type(f"/{query}\n")
    assert page.url.endswith(quote(address))


def test_tab_and_enter_reach_a_topic_and_its_slider(visit, sample_page):
    page = visit(sample_page)
    for wanted, key in ((".topics a.topic", "Enter"), ("[type=range]", "Home")):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("wanted => document.activeElement.matches(wanted)", wanted):
                break
        page.keyboard.press(key)
    assert "#/topic/" in page.url and page.url.endswith("?relevance=0")


def test_names_show_everywhere_last_and_return_to_the_model(visit, model):
    model.topic_names[1] = "From the model"
    page = visit(model.browse().html, "topic/4")
    page.get_by_label("Name of topic 4").fill("Música 音乐")
    assert shown(page.locator("h1")) == ["Música 音乐"]
    page.reload()
    page.get_by_role("link", name="Names").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export names").click()
    path = download.value.path().rename(download.value.path().with_name(download.value.suggested_filename))
    model.topic_names[0] = "Given meanwhile"
    model.load_topic_names(path)
    assert model.topic_names == ["Given meanwhile", "From the model", None, None, "Música 音乐", None]
    model.topic_names[4] = "Newer"
    assert shown(visit(model.browse().html, "topic/4").locator("h1")) == ["Newer"]


def test_markup_shows_as_text(visit, plant):
    word = MARKUP.lower()
    themes = {"en": [[word, "dog"], ["red", "blue"]], "es": [["<b>gato", "perro"], ["rojo", "azul"]]}
    model, documents = plant(themes, title=MARKUP, labels=(MARKUP,), text=f"{MARKUP} dog")
    model.topic_names[0] = documents["en"][0].id = MARKUP
    page = visit(model.browse(documents=documents, title=MARKUP).html)
    assert page.title() == MARKUP
    places = {
        "": [".brand", ".topics a.topic bdi"],
        "topic/0": ["h1", ".words a", ".labels bdi", ".documents strong"],
        "document/en/1": ["h1", ".eyebrow bdi", ".tag", ".text a"],
        f"word/en/{quote(word, safe='')}": ["h1", "mark"],
        f"search?q={quote(MARKUP, safe='')}": ["h1", ".results a"],
    }
    for view, selectors in places.items():
        go(page, view)
        for selector in selectors:
            assert word in [text.lower() for text in shown(page.locator(selector))], (view, selector)
        assert page.locator("img, b").count() == 0


def test_scripts_and_three_languages_at_phone_width(visit, plant):
    themes = {
        "he": [["חתול", "כלב", "סוס"], ["אדום", "כחול", "ירוק"]],
        "zh": [["猫", "狗", "马"], ["红", "蓝", "绿"]],
        "bo": [["ཞི་མི", "ཁྱི", "རྟ"], ["དམར་པོ", "སྔོན་པོ", "ལྗང་ཁུ"]],
    }
    model, documents = plant(themes, title="x" * 200, labels=("y" * 200,))
    documents["he"][0].tokens.insert(0, "Latin")
    page = visit(model.browse(documents=documents, title="z" * 200).html, "topic/0", width=360)
    assert ["חתול", "猫", "ཞི་མི"] in word_rows(page)
    go(page, "word/he/כלב")
    assert shown(page.locator(".stats a.word")) == ["狗", "ཁྱི"]
    go(page, "topic/0")
    assert shown(page.locator(".words th")) == ["Hebrew", "Chinese", "Tibetan"]
    for view in ("", "topic/0", "documents/bo", "names", "word/zh/猫", "search?q=x", "document/he/1"):
        go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
    first, second = (word.bounding_box() for word in page.locator(".text a").all()[:2])
    assert first["x"] > second["x"]
    go(page, "document/bo/1")
    assert page.locator(".text").evaluate("text => parseFloat(getComputedStyle(text).lineHeight)") > 40


def test_it_says_which_documents_it_leaves_out(visit, trained, texts):
    page = visit(trained.browse(documents=texts, megabytes=0.02).html, "documents/es")
    held = [int(link.get_attribute("href").split("/")[-1]) for link in page.locator(".documents a").all()]
    assert f"{len(held)} of the 96 documents in Spanish" in page.locator(".holdings").text_content()
    with page.expect_download() as download:
        page.get_by_role("button", name="List those left out").click()
    ranges = [list(map(int, line.split("-"))) for line in download.value.path().read_text().split()]
    left_out = [position for ends in ranges for position in range(ends[0], ends[-1] + 1)]
    assert held and sorted(held + left_out) == list(range(1, 97))
    go(page, f"document/es/{left_out[0]}")
    assert "leaves out" in page.locator("main").text_content()


def test_without_documents_it_shows_training_ids(visit, trained, texts):
    page = visit(trained.browse().html, f"topic/{topic_of(trained, 'guitar')}")
    music = {document.id for documents in texts.values() for document in documents if document.label == "music"}
    assert set(shown(page.locator(".facts bdi"))) < music
    page.locator(".documents a").first.click()
    assert "holds no texts" in card(page, "Text").text_content()
    assert set(shown(card(page, "Spanish documents").locator(".facts bdi"))) < music


def test_one_topic_from_bags_of_words_with_an_empty_document(visit):
    bags = [[(0, 2), (1, 1)], []]
    page = visit(JointLdaModel(bags, 1, {0: "a", 1: "b"}, sweeps=1, random_state=0).browse(documents=bags).html)
    for view, text in {
        "": "1 topic",
        "topic/0": "a · b",
        "document/und/1": "a a b",
        "document/und/2": "is empty",
    }.items():
        go(page, view)
        assert text in page.locator("main").text_content()
        assert "NaN" not in page.locator("main").inner_html()


def test_a_language_with_analyses_shows_lemmas(visit):
    analyses = ConceptMap.from_analyses({"ran": ["run"], "runs": ["run"], "mice": ["mouse"]}, language="en")
    corpus = {"en": [["ran", "runs", "ran"], ["mice", "mice"]] * 5}
    model = JointLdaModel.from_texts(
        corpus, analyses, preparation={"no_above": 1}, num_topics=2, sweeps=60, random_state=0
    )
    page = visit(model.browse(documents=corpus).html, "document/en/1")
    page.locator(".text a").first.click()
    assert shown(page.locator("h1")) == ["run"]
    assert "15 times" in page.locator(".eyebrow").text_content()


def test_wrong_addresses_say_so(visit, sample_page):
    page = visit(sample_page)
    for view in (
        "topic/6",
        "topic/-1",
        "document/en/0",
        "document/fr/1",
        "documents/fr",
        "word/en/%E0%A4",
        "constructor",
    ):
        go(page, view)
        assert shown(page.locator("h1")) == ["Nothing here"], view


def test_it_works_in_a_notebooks_frame(visit, trained):
    frame = visit('<meta charset="utf-8">' + trained.browse()._repr_html_()).frame_locator("iframe")
    frame.locator(".topics a.topic").first.click()
    frame.get_by_placeholder("Name this topic").fill("Named")
    assert shown(frame.locator("h1")) == ["Named"]
