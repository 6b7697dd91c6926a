import csv
import json
import subprocess
import sys

import pytest

from gensim_jointlda import JointLdaModel
from gensim_jointlda.cli import main
from gensim_jointlda.text.sample import sample_texts


@pytest.fixture
def train(tmp_path):
    with (tmp_path / "news.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [
            [own.text, own.label, own.metadata["outlet"], f"{own.date:%d.%m.%Y}", f"{own.label}|all"]
            for own in sample_texts()["en"]
        ]
        csv.writer(file).writerows([["text", "desk", "outlet", "date", "cites"], *rows])

    def run(*options):
        with pytest.raises(SystemExit) as stopped:
            main(["train", f"en={tmp_path / 'news.csv'}", "-k", "8", "--sweeps", "40", "-o", f"{tmp_path}/m", *options])
        assert stopped.value.code == 0
        return JointLdaModel.load(tmp_path / "m")

    return run


def test_a_label_column_says_what_it_switches_on_and_can_be_only_named(train, capsys):
    assert "health" in train("--label-column", "desk").topic_labels
    assert "switches on --labels" in capsys.readouterr().err
    model = train("--label-column", "desk", "--no-labels", "--prevalence", "label")
    assert model.topic_labels == [None] * 8 and "label[T.health]" in model.prevalence_coefficients()
    assert "switches on" not in capsys.readouterr().err


def test_prevalence_reads_dates_in_any_spelling(train):
    assert "bs(date, df=4)[4]" in train("--prevalence", "outlet + bs(date, df=4)").prevalence_coefficients()


def test_super_topics_and_references(train):
    model = train("--super-topics", "3", "--references", "cites")
    assert model.super_topic_weights().shape == (3, 8)
    assert {key for key, _ in model.predict_references(["The doctor saw a patient"], topn=2)[0]} == {"health", "all"}


def inferred(folder, *options):
    with pytest.raises(SystemExit):
        main(["infer", f"{folder}/m", f"en={folder}/news.csv", "--out", f"{folder}/out.jsonl", *options])
    return list(map(json.loads, (folder / "out.jsonl").read_text(encoding="utf-8").splitlines()))


def test_infer_uses_covariates_and_gives_super_topics_and_references(train, tmp_path):
    texts, model = sample_texts()["en"], train("--prevalence", "outlet + date")
    assert [row["topics"] for row in inferred(tmp_path)] == pytest.approx(model.infer(texts), abs=1e-6)
    model = train("--super-topics", "3", "--references", "cites")
    row = inferred(tmp_path, "--references", "2")[0]
    assert row["super_topics"] == pytest.approx(model.infer_super_topics(texts)[0])
    assert dict(row["references"]) == pytest.approx(dict(model.predict_references(texts, topn=2)[0]))


def test_infer_knows_every_kind_of_prior_in_a_new_process(train, tmp_path):
    train("--prevalence", "outlet", "--references", "cites")
    command = [sys.executable, "-m", "gensim_jointlda.cli", "infer", tmp_path / "m", tmp_path / "news.csv"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True, encoding="utf-8").stdout.splitlines()
    assert list(map(json.loads, lines))[0]["topics"] == inferred(tmp_path)[0]["topics"]
