import math

import numpy as np
import pytest
from gensim import matutils
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
from matching.parallel import dictionary, first_rank, translations

from gensim_jointlda import ConceptMap
from gensim_jointlda.matching import HeadlineTopicMatcher
from gensim_jointlda.text import Document

TEXTS = translations(60)
NEWS = {language: [Document(tokens=text, title=text[:8]) for text in texts] for language, texts in TEXTS.items()}
SMALL = {"num_topics": 12, "sweeps": 60, "workers": 1}


def scores(matcher, source="en", target="ru"):
    return np.array(
        [[m.score for m in sorted(row, key=lambda m: m.id)] for _, row in matcher.match(source, target, 99)]
    )


def test_headlines_are_gensims_tfidf_cosine_with_the_papers_idf():
    titles = [document.title for document in NEWS["en"]]
    same = {"en": NEWS["en"], "ru": NEWS["en"]}
    found = scores(HeadlineTopicMatcher(same, dictionary(900), headline_weight=1, **SMALL))
    words = Dictionary(titles)
    tfidf = TfidfModel(dictionary=words, wglobal=lambda holders, total: math.log(total / (1 + holders)))
    vectors = [tfidf[words.doc2bow(title)] for title in titles]
    np.testing.assert_allclose(found, [[matutils.cossim(a, b) for b in vectors] for a in vectors], atol=1e-6)


def test_lambda_mixes_headlines_and_dominant_topics():
    contents, mixed, headlines = (
        HeadlineTopicMatcher(NEWS, dictionary(1), headline_weight=weight, **SMALL) for weight in (0, 0.6, 1)
    )
    np.testing.assert_allclose(scores(mixed), 0.6 * scores(headlines) + 0.4 * scores(contents), atol=1e-6)
    assert np.mean(scores(contents).argmax(axis=1) % 6 == np.arange(60) % 6) > 0.9
    assert first_rank(contents) < 0.5 and first_rank(mixed) > 0.9

    pairs = mixed.pairs("ru", "en", threshold=0.3)
    assert len({pair.source for pair in pairs}) == len({pair.target for pair in pairs}) == len(pairs) > 40
    why = pairs[0].explain()
    assert why.similarity == pytest.approx(pairs[0].score) == pytest.approx(sum(w.contribution for w in why.words))


def test_identical_numbers_tell_documents_of_one_topic_apart_and_short_ones_are_skipped():
    texts = {language: [[*text, str(7000 + n)] for n, text in enumerate(own)] for language, own in TEXTS.items()}
    texts["en"].append(["7001"])
    rows = list(HeadlineTopicMatcher(texts, dictionary(900), min_tokens=5, **SMALL).match("en", "ru", 1))
    assert np.mean([found[0].id == key for key, found in rows[:60]]) > 0.9 and rows[60] == (60, [])


def test_raw_text_keeps_nouns_and_verbs_of_two_characters():
    pytest.importorskip("rjieba")
    entries = [("དངུལ་ཁང", "银行"), ("སློབ་གྲྭ", "学校"), ("མཛེས་པོ", "漂亮"), ("ཆུ", "水")]
    texts = {"bo": ["དངུལ་ཁང་གི་ཆུ་མཛེས་པོ།", "སློབ་གྲྭ།"], "zh": ["漂亮的银行有水。", "学校。"]}
    matcher = HeadlineTopicMatcher(texts, ConceptMap(entries, ("bo", "zh")), num_topics=2, sweeps=5, topic_words=2)
    pairs = {pair[:2] for _, found in matcher.match("bo", "zh") for match in found for pair in match.explain().words}
    assert pairs and pairs <= set(entries[:2])
