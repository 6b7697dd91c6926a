import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda import JointLdaModel
from gensim_jointlda.evaluation import export_intruder_questions, intruder_questions, score_intruder_answers


def fill_in(path, answers, delimiter=",", change=lambda rows: rows):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        header, *rows = csv.reader(stream)
    rows = [header, *([*row[:-1], answer] for row, answer in zip(rows, answers, strict=True))]
    with open(path, "w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(change(rows))


def test_an_intruder_is_prominent_elsewhere_and_rare_here(model):
    questions = intruder_questions(model)
    assert sorted(question[:2] for question in questions) == [(name, k) for name in ("en", "es") for k in range(6)]
    for language, topic, words, intruder in questions:
        view = model.view(language)
        assert sorted(words) == sorted([*dict(view.show_topic(topic, 5)), intruder])
        assert any(intruder in dict(view.show_topic(other, 10)) for other in range(6))
        use = view.get_topics()[:, view.id2word.token2id[intruder]]
        assert use[topic] < use.max() / 10
    assert len({question.words.index(question.intruder) for question in questions}) > 3
    assert questions == intruder_questions(model) != intruder_questions(model, random_state=1)


@given(
    picks=st.lists(st.none() | st.integers(0, 5), min_size=6, max_size=6).filter(lambda picks: set(picks) != {None}),
    style=st.sampled_from(["{word}", " {upper} ", "{place}", "{place}.0", "Word {place}"]),
    delimiter=st.sampled_from(",;\t"),
    change=st.sampled_from(
        [
            lambda rows: rows,
            lambda rows: [["Ana's answers"], [], rows[0], [], *rows[:0:-1], [""] * 9],
            lambda rows: [["note", *(cell.upper() for cell in row[::-1])] for row in rows],
        ]
    ),
)
def test_answers_score_the_same_however_they_are_typed(model, tmp_path_factory, picks, style, delimiter, change):
    path = tmp_path_factory.mktemp("answers") / "questions.csv"
    questions = export_intruder_questions(model, path, "es")
    answers, right = [], [None] * 6
    for question, pick in zip(questions, picks, strict=True):
        word = "" if pick is None else question.words[pick]
        answers.append(word and style.format(word=word, upper=word.upper(), place=pick + 1))
        right[question.topic] = word == question.intruder if word else None
    fill_in(path, answers, delimiter, change)

    report = score_intruder_answers(model, path)

    answered = [value for value in right if value is not None]
    assert report.per_topic == {"intruder_precision": {"es": right}}
    assert report["intruder_precision"] == {"es": sum(answered) / len(answered)}
    assert report["intruder_answers"] == {"es": len(answered)}


def test_readers_are_pooled_and_their_answers_never_overwritten(model, tmp_path):
    paths = tmp_path / "right.csv", tmp_path / "wrong.csv"
    for path, right in zip(paths, (True, False), strict=True):
        export_intruder_questions(model, path)
        questions = export_intruder_questions(model, path)
        fill_in(path, [next(word for word in q.words if (word == q.intruder) == right) for q in questions])
    with pytest.raises(FileExistsError, match="answers"):
        export_intruder_questions(model, paths[0])
    assert score_intruder_answers(model, *paths).per_topic["intruder_precision"] == {"en": [0.5] * 6, "es": [0.5] * 6}


def test_words_that_look_like_formulas_stay_text(tmp_path):
    words = [f"={letter}" for letter in "abcdefghijkl"]
    bows = [[(word, 9) for word in range(start, start + 6)] for start in (0, 6)] * 4
    model = JointLdaModel(bows, 2, dict(enumerate(words)), sweeps=30, random_state=0)
    questions = export_intruder_questions(model, path := tmp_path / "questions.csv")
    assert ",=" not in path.read_text("utf-8")
    fill_in(path, [question.intruder for question in questions])
    assert score_intruder_answers(model, path)["intruder_precision"] == {"und": 1}


@pytest.mark.parametrize(
    "answer, change, message",
    [
        ("", lambda rows: rows, "No question has an answer"),
        ("7", lambda rows: rows, "row 2: the answer '7'"),
        ("1", lambda rows: rows[1:], "no header"),
        ("1", lambda rows: [rows[0], ["en", "6", *rows[1][2:]]], "no topic '6'"),
        ("1", lambda rows: [rows[0], [*rows[2][:2], *rows[1][2:]]], "model that made the questions"),
    ],
)
def test_refuses_answers(model, tmp_path, answer, change, message):
    export_intruder_questions(model, path := tmp_path / "questions.csv")
    fill_in(path, [answer] * 12, change=change)
    with pytest.raises(ValueError, match=message):
        score_intruder_answers(model, path)


def test_one_topic_has_no_intruder():
    with pytest.raises(ValueError, match="two or more topics"):
        intruder_questions(JointLdaModel([[(word, 1) for word in range(12)]], 1, sweeps=1))
