import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda.measures import crosslingual_npmi, topic_coherence, topic_diversity

MEASURES = ["c_npmi", "c_uci", "c_v", "u_mass"]
WORDS = list("abcdefgh")
TEXTS = st.lists(st.lists(st.sampled_from([*WORDS, "other"]), max_size=25), max_size=6)


def gensim_scores(topics, texts, measure, window_size=None):
    return CoherenceModel(
        topics=topics,
        texts=texts,
        dictionary=Dictionary(texts),
        coherence=measure,
        window_size=window_size,
        processes=1,
    ).get_coherence_per_topic()


def ranked(*topics, words=WORDS):
    """A table in which each topic has the given top words, in order."""
    return np.array([[len(words) - topic.index(word) if word in topic else 0 for word in words] for topic in topics])


@pytest.mark.parametrize("measure", MEASURES)
@given(texts=TEXTS, orders=st.lists(st.permutations(WORDS), min_size=1, max_size=3), window=st.integers(2, 9))
def test_equals_gensim_on_the_words_that_the_texts_have(measure, texts, orders, window):
    topics = [order[:4] for order in orders]
    texts = [*texts, *(topic[:2] for topic in topics), ["other"]]
    window = None if measure == "u_mass" else window
    present = [[word for word in topic if any(word in text for text in texts)] for topic in topics]

    result = topic_coherence(ranked(*topics), WORDS, iter(texts), measure, topn=4, window_size=window)

    expected = [gensim_scores([topic], texts, measure, window)[0] for topic in present]
    assert result.per_topic == pytest.approx(expected, abs=1e-9)
    assert float(result) == pytest.approx(np.mean(expected), abs=1e-9)
    assert result.left_out == sum(4 - len(topic) for topic in present)


@pytest.mark.parametrize("measure", MEASURES)
def test_defaults_and_ties_are_gensims(measure):
    rng = np.random.default_rng(0)
    texts = [[str(word) for word in rng.zipf(1.3, length) % 60] for length in rng.integers(0, 300, 12)]
    dictionary = Dictionary(texts)

    class Model:
        id2word = dictionary
        table = rng.integers(0, 4, (3, len(dictionary))).astype(np.float32)

        def get_topics(self):
            return self.table

    expected = CoherenceModel(model=Model(), texts=texts, coherence=measure, processes=1).get_coherence_per_topic()
    words = [dictionary[word_id] for word_id in range(len(dictionary))]
    assert topic_coherence(Model.table, words, map(tuple, texts), measure).per_topic == pytest.approx(expected)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_topic_that_the_texts_lack_ranks_last(measure):
    texts = [list("ab"), list("ab"), list("cd"), list("c"), list("de"), list("a")]
    result = topic_coherence(ranked("ab", "cd", "ef", "gh"), WORDS, texts, measure, topn=2)
    best, worst = gensim_scores([list("ab"), list("cd")], texts, measure)
    assert result.per_topic == pytest.approx([best, worst, worst, worst])
    assert result.left_out == 3


@pytest.mark.parametrize(
    "change, message",
    [
        ({"texts": []}, "no two top words"),
        ({"texts": [[(0, 1), (1, 2)]]}, "token lists"),
        ({"texts": ["a b"]}, "one string"),
        ({"measure": "npmi"}, "c_npmi"),
        ({"topn": 1}, "at least 2"),
        ({"topn": 2.5}, "whole number"),
        ({"window_size": 0}, "from 2 up"),
        ({"window_size": 5, "measure": "u_mass"}, "whole documents"),
        ({"words": WORDS[1:]}, "7 words"),
        ({"topics": [[np.nan] * 8]}, "finite"),
        ({"topics": np.ones((1, 8000)), "words": list(map(str, range(8000))), "topn": 8000}, "Lower topn"),
    ],
)
def test_refuses(change, message):
    with pytest.raises(ValueError, match=message):
        topic_coherence(**{"topics": ranked("abc"), "words": WORDS, "texts": [WORDS]} | change)


@given(first=TEXTS, second=TEXTS)
def test_crosslingual_npmi_follows_its_definition(first, second):
    pairs = [*zip(first, second, strict=False), (list("abd"), list("ace"))]
    left, right = ["abc", "dab"], ["cab", "efg"]

    def npmi(a, b):
        in_left, in_right = np.array([(a in one, b in two) for one, two in pairs]).T
        joint = (in_left & in_right).mean()
        return 2 * joint - 1 if joint in (0, 1) else np.log(joint / in_left.mean() / in_right.mean()) / -np.log(joint)

    seen = [{word for pair in pairs for word in pair[side]} for side in (0, 1)]
    expected = [
        np.mean([npmi(a, b) for a in seen[0] & set(one) for b in seen[1] & set(two)])
        for one, two in zip(left, right, strict=True)
    ]
    result = crosslingual_npmi((ranked(*left), ranked(*right)), (WORDS, WORDS), pairs, topn=3)
    assert result.per_topic == pytest.approx(expected)


def test_diversity_is_the_share_of_distinct_top_words():
    assert topic_diversity(ranked("abc", "def"), topn=3) == 1
    assert topic_diversity(ranked("abc", "cbd"), topn=3) == 4 / 6
