import csv
import json

import pytest
from matching.parallel import model, translations

from gensim_jointlda import cli
from gensim_jointlda.matching import CrossLanguageIndex

TEXTS = translations(30)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model().save("model")
    for language, size in (("en", 30), ("ru", 20)):
        rows = (
            {
                "id": f"={language}{n}",
                "tokens": text,
                "title": " ".join(text[:8]),
                "date": f"2020-01-{n + 1:02}",
                "pair": n,
            }
            for n, text in enumerate(TEXTS[language][:size])
        )
        (tmp_path / f"{language}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def run(capsys):
    def command(options="", sources="ru=ru.jsonl en=en.jsonl", code=0):
        with pytest.raises(SystemExit) as ended:
            cli.main(["match", "model", *sources.split(), *options.split()])
        out, error = capsys.readouterr()
        assert ended.value.code == code, error
        return error if code else list(map(json.loads, out.splitlines()))

    return command


@pytest.mark.parametrize("options", ["", "--no-learning", "--fit", "--method paper --topics 6 --sweeps 30"])
def test_a_line_for_each_document_of_the_first_language(run, options):
    rows = run(f"--top 3 {options}")
    assert [row["id"] for row in rows] == [f"=ru{n}" for n in range(20)]
    assert {tuple(row) for row in rows} == {("id", "matches")}
    assert all([list(match) for match in row["matches"]] == [["id", "score"]] * 3 for row in rows)
    assert sum(row["matches"][0]["id"] == f"=en{n}" for n, row in enumerate(rows)) >= (18 if "paper" in options else 20)


def test_pairs_with_texts_and_reasons(run):
    rows = run("--pairs --texts --explain", "en=en.jsonl ru=ru.jsonl")
    assert {(row["source"], row["target"]) for row in rows} == {(f"=en{n}", f"=ru{n}") for n in range(20)}
    assert rows[0]["target_text"].split() == TEXTS["ru"][int(rows[0]["target"][3:])]
    assert rows[0]["explanation"]["words"][0]["source"] in rows[0]["source_text"]
    assert run("--pairs --threshold 1") == []


@pytest.mark.parametrize(
    ("options", "header", "size"),
    [("--pairs", "source target score", 20), ("--explain", "id rank match score words topics", 100)],
)
def test_tables_are_safe_to_open(run, options, header, size):
    assert run(f"{options} --out found.CSV") == []
    with open("found.CSV", encoding="utf-8-sig", newline="") as stream:
        first, *rows = csv.reader(stream)
    assert first == header.split() and len(rows) == size and all(row[0].startswith("'=ru") for row in rows)


def test_window_and_saved_index(run):
    rows = run("--window 1 --save-index index")
    assert {match["id"] for match in rows[5]["matches"]} == {"=en4", "=en5", "=en6"}
    assert CrossLanguageIndex.load("index").query(TEXTS["en"][5], "en", date="2020-01-06")[0].id == "=ru5"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--threshold 0", "--threshold has no meaning without --pairs"),
        ("--pairs --top 3", "--top has no meaning with --pairs"),
        ("--topics 5", "--topics has no meaning without --method paper"),
        ("--method paper --window 0", "--window has no meaning with --method paper"),
        ("--out en.jsonl", "would be overwritten"),
        ("--out a --save-index a", "a file of its own"),
        ("en=en.jsonl", "have the id"),
    ],
)
def test_options_are_never_ignored(run, options, message):
    assert message in run(options, code=1)


def test_languages(run):
    assert "needs two languages" in run(sources="en=en.jsonl", code=1)
    assert "no language 'fr'" in run(sources="en=en.jsonl fr=ru.jsonl", code=1)
