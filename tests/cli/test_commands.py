import csv
import json
import subprocess
import sys

import numpy as np
import pytest

from gensim_jointlda import JointLdaModel
from gensim_jointlda.cli import main
from gensim_jointlda.text.sample import FOLDER, sample_concepts, sample_texts

SOURCES = [f"en={FOLDER / 'en.tsv'}", f"Spanish={FOLDER / 'es.tsv'}"]
OPTIONS = ["--dictionary", FOLDER / "en-es.tsv", "--topics", 6, "--workers", 1]


def run(*arguments):
    with pytest.raises(SystemExit) as exit:
        main(list(map(str, arguments)))
    return exit.value.code


def train(folder, *arguments):
    assert run("train", *arguments, "--out", folder / "m.model") == 0
    return JointLdaModel.load(folder / "m.model")


def same_topics(one, other):
    return all(np.array_equal(one.view(code).get_topics(), other.view(code).get_topics()) for code in ("en", "es"))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train(folder, *SOURCES, *OPTIONS)
    return folder / "m.model"


@pytest.fixture
def mixed(tmp_path):
    """Both languages in one table, taking turns."""
    with open(tmp_path / "all.csv", "w", encoding="utf-8", newline="") as file:
        rows = [
            (d.id, d.text, d.language, n)
            for n, two in enumerate(zip(*sample_texts().values(), strict=True))
            for d in two
        ]
        csv.writer(file).writerows([("id", "story", "tongue", "same"), *rows])
    return tmp_path / "all.csv"


def test_demo(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run("demo") == 0
    lines = capsys.readouterr().out.splitlines()
    above, below = next((a, b) for a, b in zip(lines, lines[1:], strict=False) if " goal " in a)
    assert above.index(" goal ") == below.index(" gol ")
    assert sum("are linked" in line for line in lines) == 2
    assert (tmp_path / "jointlda-demo.html").stat().st_size > 10_000


def test_train_equals_the_python_call(saved):
    model = JointLdaModel.from_texts(sample_texts(), sample_concepts(), num_topics=6, random_state=0, workers=1)
    assert same_topics(JointLdaModel.load(saved), model)


def test_the_corpora_show_the_order_of_a_dictionarys_columns(saved, tmp_path):
    pairs = "".join(f"{es};{en}\n" for en, es in sample_concepts().pairs("en", "es"))
    (tmp_path / "words.csv").write_text(pairs, encoding="utf-8")
    assert same_topics(train(tmp_path, *SOURCES, "-d", tmp_path / "words.csv", "-k", 6), JointLdaModel.load(saved))


@pytest.mark.parametrize("how", [["--language-column", "tongue"], ["--detect-language", "--language", "en,es"]])
def test_one_file_with_both_languages(saved, mixed, tmp_path, how, capsys):
    assert same_topics(train(tmp_path, mixed, "--text-column", "story", *how, *OPTIONS), JointLdaModel.load(saved))
    capsys.readouterr()
    assert run("infer", saved, mixed, "--text-column", "story", *how[: 2 if len(how) == 2 else 1]) == 0
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(row["id"], row["language"]) for row in rows[:3]] == [("en-1", "en"), ("es-1", "es"), ("en-2", "en")]


def test_a_column_for_each_language(saved, tmp_path):
    with open(tmp_path / "both.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("a", "b"), *((a.text, b.text) for a, b in zip(*sample_texts().values(), strict=True))]
        )
    sources = [f"{code}={tmp_path / 'both.csv'}" for code in ("en", "es")]
    model = train(tmp_path, *sources, "--text-column", "English=a", "--text-column", "es=b", *OPTIONS)
    assert same_topics(model, JointLdaModel.load(saved))


def test_labels_seed_words_and_text_options(tmp_path, capsys):
    (tmp_path / "stop.txt").write_text("# mine\nGoal\nteam, player\n")
    more = ["--stop-words", f"en={tmp_path / 'stop.txt'}", "--no-lemmas", "--no-below", 3, "--sweeps", 30]
    model = train(tmp_path, *SOURCES, *OPTIONS[:2], "--labels", "--seed-words", "sweet=en:sugar,flour", *more)
    assert set(model.topic_labels) == {"sweet", *(document.label for document in sample_texts()["en"])}
    words = model.view("en").id2word
    assert "goals" in words.token2id and not {"goal", "team", "player"} & words.token2id.keys()
    assert min(words.dfs.values()) == 3
    assert ": football (" in capsys.readouterr().out
    (tmp_path / "new.txt").write_text("El cohete y los astronautas\n")
    assert run("infer", tmp_path / "m.model", f"es={tmp_path / 'new.txt'}", "--labels") == 0
    assert json.loads(capsys.readouterr().out)["label"] == "space"


def test_a_pair_column_ties_languages_without_a_dictionary(mixed, tmp_path, capsys):
    options = [mixed, "--text-column", "story", "--language-column", "tongue", "-k", 6, "--sweeps", 10]
    assert run("train", *options, "--no-grow", "--out", tmp_path / "m") == 1
    assert "Nothing ties" in capsys.readouterr().err
    model = train(tmp_path, *options, "--pair-column", "same")
    assert np.allclose(model.training_topics("en"), model.training_topics("es"))


def test_infer_writes_a_row_for_each_document(saved, tmp_path, capsys):
    items = [{"id": 7, "text": "Goles del equipo"}, {"id": "ñ", "text": ""}, {"id": "t", "tokens": ["gol", "equipo"]}]
    (tmp_path / "new.jsonl").write_text("\n".join(map(json.dumps, items)))
    assert run("infer", saved, f"ES={tmp_path / 'new.jsonl'}") == 0
    printed = capsys.readouterr().out
    rows = list(map(json.loads, printed.splitlines()))
    assert [list(row) for row in rows] == [["id", "topics"]] * 3
    assert [row["id"] for row in rows] == [7, "ñ", "t"]
    expected = JointLdaModel.load(saved).infer([["gol", "equipo"], [], ["gol", "equipo"]], "es")
    assert np.allclose([row["topics"] for row in rows], expected, atol=1e-7)
    assert run("infer", saved, f"es={tmp_path / 'new.jsonl'}", "--out", tmp_path / "out.jsonl") == 0
    assert (tmp_path / "out.jsonl").read_text(encoding="utf-8") == printed


def test_topics_as_json(saved, capsys):
    assert run("topics", saved, "--json", "--words", 3) == 0
    topics = json.loads(capsys.readouterr().out)
    result = JointLdaModel.load(saved).result
    for topic in topics:
        assert [item["word"] for item in topic["words"]["es"]] == [
            w for w, _ in result.own_words(topic["topic"], "es", 3)
        ]
    assert sum(topic["size"] for topic in topics) == pytest.approx(1)


def test_heavy_imports_wait_until_they_are_needed(saved, tmp_path):
    script = f"""import sys
from gensim_jointlda.cli import app
for arguments in ["--help"], ["topics", {str(saved)!r}], ["infer", {str(saved)!r}, {SOURCES[0]!r}]:
    app(arguments, standalone_mode=False)
    print(*sorted({{"gensim", "spacy"}} & sys.modules.keys()), file=sys.stderr)"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stderr.split("\n")[:3] == ["", "", ""]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "en=missing.csv", "--out", "no/folder/m"], "Cannot write"),
        (["train", "en=missing.csv", "--out", "m"], "does not exist"),
        (["train", "en=a.txt", "--out", "a.txt"], "would be overwritten"),
        (["train", "a.txt", "--out", "m"], "language of document 1 is not known"),
        (["train", "en=", "--out", "m"], "names no file"),
        (["train", "en=a.txt", "--detect-language", "--out", "m"], "apply to sources given as PATH"),
        (["train", "en=a.txt", "--labels", "--out", "m"], "no document has one"),
        (["train", "en=a.txt", "--seed-words", "goal", "--out", "m"], "NAME=LANG:WORDS"),
        (["train", "en=a.txt", "--pos", "NOUN", "--out", "m"], "trained spaCy pipeline"),
        (["train", "en=a.txt", "--id-column", "fr=key", "--out", "m"], "no source is given as fr=PATH"),
        (["topics", "a.txt"], "a.txt"),
    ],
)
def test_errors_are_one_line(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("cats and dogs\n")
    assert run(*arguments) == 1
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_english_and_chinese_share_topics_through_a_traditional_dictionary(shared, tmp_path):
    sources = [f"{code}={shared}/data/libreoffice_help/{code}.jsonl.gz" for code in ("en", "zh")]
    dictionary = shared / "data/dictionaries/muse.en-zh.txt.gz"
    counts = train(tmp_path, *sources, "-d", dictionary, "-k", 50, "--sweeps", 30, "--workers", 1).topic_token_counts()
    assert (counts / counts.sum(axis=0)).min(axis=1).sum() >= 0.85


def test_exchanged_sources_are_refused(saved, tmp_path, capsys):
    exchanged = [f"es={FOLDER / 'en.tsv'}", f"en={FOLDER / 'es.tsv'}"]
    for command in (["train", *OPTIONS], ["infer", saved], ["browse", saved], ["match", saved]):
        assert run(*command, *exchanged, "--out", tmp_path / "out") == 1
        assert "given as 'es' are in 'en'" in capsys.readouterr().err
