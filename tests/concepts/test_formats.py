"""CC-CEDICT, FreeDict, Wikimedia's dumps and wordnets."""

import gzip
import json
from itertools import permutations
from string import ascii_lowercase, ascii_uppercase, digits

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_jointlda import ConceptMap
from gensim_jointlda.common.reading import BLOCK_BYTES

EN_ES = ("en", "es")
word = st.text("qxzñé", min_size=1, max_size=5)
rows = st.lists(st.tuples(word, word), min_size=1, max_size=8)
title = st.text("ab '\\\",)é学", min_size=1, max_size=8).filter(str.strip)
titles = st.lists(st.tuples(title, title), min_size=1, max_size=8)


def dictd(write, entries, title="English-Spanish FreeDict Dictionary"):
    def number(value):
        return "".join((ascii_uppercase + ascii_lowercase + digits + "+/")[part] for part in divmod(value, 64))

    content, index = b"", ""
    for key, entry in [("00databaseshort", title), *(("key", entry) for entry in entries)]:
        index += f"{key}\t{number(len(content))}\t{number(len(entry.encode()))}\n"
        content += entry.encode()
    path = write(index, "words.index")
    path.with_suffix(".dict.dz").write_bytes(gzip.compress(content))
    return path


def tei(entries):
    header = "<teiHeader><title>English-Spanish FreeDict Dictionary</title></teiHeader>"
    return f'<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<body>{entries}</body></TEI>'


def dump(table, rows):
    def value(item):
        return item if isinstance(item, int) else "'" + item.replace("\\", "\\\\").replace("'", "\\'") + "'"

    values = ",".join(f"({','.join(str(value(item)) for item in row)})" for row in rows)
    return f"-- Host: db    Database: frwiki\nINSERT INTO `{table}` VALUES {values};\n"


def test_cedict_glosses(read):
    text = """# CC-CEDICT
學習 学习 [xue2 xi2] /to learn (a skill); to study/CL:個|个[ge4]/
王 王 [Wang2] /surname Wang/
王 王 [wang2] /king/Taiwan pr. [wang4]/
斈习 斈习 [xue2 xi2] /old variant of 學習|学习[xue2 xi2]/
歐盟 欧盟 [Ou1 meng2] /European Union/EU/abbr. for 歐洲聯盟|欧洲联盟/
雲南 云南 [Yun2 nan2] /Yunnan province in southwest China, capital Kunming 昆明/
利馬 利马 [Li4 ma3] /Lima, capital of Peru/
"""
    concepts = read(text, None)
    expected = {"王": "king", "欧盟 歐盟 欧洲联盟": "eu,european union", "云南 雲南": "yunnan", "利马 利馬": "lima"}
    expected["学习 學習 斈习"] = "learn,study"
    assert concepts == ConceptMap({w: v.split(",") for k, v in expected.items() for w in k.split()}, ("zh", "en"))
    assert read(text, ("en", "zh")) == concepts
    assert read("王 王 [wang2] /König/\n", ("de", "zh")).pairs("zh", "de") == [("王", "könig")]


@given(st.lists(st.tuples(st.text("学校水", min_size=1, max_size=3), word), min_size=1))
def test_any_cedict(read, rows):
    text = "".join(f"{zh} {zh} [a1] /{en}/\r\n" for zh, en in rows)
    assert read(text, ("zh", "en")) == ConceptMap(rows, ("zh", "en"))


@given(rows)
def test_any_freedict(write, read, rows):
    expected = ConceptMap(rows, EN_ES)
    path = dictd(write, [f"{en} /a/\n{es}\n" for en, es in rows])
    assert ConceptMap.from_file(path) == ConceptMap.from_file(path.with_suffix(".dict.dz"), ("es", "en")) == expected
    entry = "<entry><form><orth>{}</orth></form><sense><cit type='trans'><quote>{}</quote></cit></sense></entry>"
    assert read(tei("".join(entry.format(*row) for row in rows)), None) == expected


def test_freedict_leaves_out_examples_and_notes(write, read):
    expected = ConceptMap({"bank": ["banco", "orilla", "ribera"]}, EN_ES)
    entry = 'bank //baŋk// <n>\n1. banco <m> [fin.] 2.\nan institution\n2. orilla, ribera\n  "a bank"  - un banco\n'
    assert ConceptMap.from_file(dictd(write, [entry])) == expected
    example = "<cit type='example'><quote>a bank</quote><cit type='trans'><quote>un banco</quote></cit></cit>"
    senses = (
        f"<sense><cit type='trans'><quote>banco</quote></cit>{example}</sense><trans><tr>orilla, ribera</tr></trans>"
    )
    assert read(tei(f"<entry><form><orth>bank</orth></form>{senses}</entry>")) == expected


def test_damaged_freedict(write, read):
    path = dictd(write, ["bank\nbanco\n"])
    with pytest.raises(ValueError, match="dictionary of en, es"):
        ConceptMap.from_file(path, ("en", "de"))
    path.with_suffix(".dict.dz").write_bytes(gzip.compress(b"bank"))
    with pytest.raises(ValueError, match="not an entry"):
        ConceptMap.from_file(path)
    path.with_suffix(".dict.dz").unlink()
    with pytest.raises(FileNotFoundError, match="beside it"):
        ConceptMap.from_file(path)
    with pytest.raises(ValueError, match="well-formed"):
        read(tei("<entry/>")[:-5])


@given(titles)
def test_any_wikimedia_titles(read, rows):
    expected = ConceptMap(rows, EN_ES)
    links = [(page, code, row[side]) for side, code in enumerate(EN_ES) for page, row in enumerate(rows)]
    assert read(dump("langlinks", links)) == expected
    items = ({"id": "Q1", "sitelinks": {"enwiki": {"title": en}, "eswiki": {"title": es}}} for en, es in rows)
    assert read("[\n" + ",\n".join(map(json.dumps, items)) + "\n]") == expected


def test_langlinks_with_and_without_pages(write):
    links = [(1, "en", "Mars (planet)"), (1, "es", "Marte"), (2, "en", "Category:Planets"), (2, "es", "Planetas")]
    path = write(dump("langlinks", links).encode() + b"(3,'de','\xc3')", "frwiki-langlinks.sql")
    assert ConceptMap.from_file(path, EN_ES).pairs(*EN_ES) == [("mars", "marte")]
    with pytest.raises(ValueError, match="page.sql.gz"):
        ConceptMap.from_file(path, ("en", "fr"))
    with pytest.raises(ValueError, match="many languages"):
        ConceptMap.from_file(path)
    pages = write(dump("page", [(1, 0, "Planète_rouge", 0), (2, 14, "Planète", 0)]), "p.sql")
    expected = ConceptMap([("planète rouge", "marte")], ("fr", "es"))
    assert ConceptMap.from_file([pages, path], ("fr", "es")) == expected
    pages.rename(path.with_name("frwiki-page.sql"))
    assert ConceptMap.from_file(path, ("fr", "es")) == expected


def test_langlinks_rows_across_chunks(read):
    pages = range(BLOCK_BYTES // 10)
    assert len(read(dump("langlinks", [(page, code, f"t{page}") for code in EN_ES for page in pages]))) == len(pages)


@given(st.lists(st.tuples(st.sets(word, min_size=1), st.sets(word, min_size=1)), min_size=1, max_size=4))
def test_wordnets_join_on_their_identifiers(write, tmp_path_factory, synsets):
    english = "".join(f"{n:08}-s\tlemma\t{w}\n" for n, synset in enumerate(synsets) for w in synset[0])
    spanish = "".join(f"{n:08}-a\tspa:lemma\t{w}\n" for n, synset in enumerate(synsets) for w in synset[1])
    paths = [write(f"# WordNet\teng\turl\n{english}"), write(f"{spanish}00000000-a\tspa:def\t0\tx\n")]
    ConceptMap.from_file(paths[1]).save(saved := tmp_path_factory.mktemp("saved") / "es.tsv")
    concepts = ConceptMap.from_file(paths)
    assert concepts == ConceptMap.from_file(paths[0]) | ConceptMap.from_file(saved)
    assert concepts.synsets == ConceptMap.from_synsets({"en": en, "es": es} for en, es in synsets).synsets


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_wordnets_columns_may_be_in_any_order(write, order):
    rows = [("00000001-n", "eng:lemma", "lemma"), ("00000001-n", "spa:lemma", "lema")]
    text = "".join("\t".join(row[column] for column in order) + "\n" for row in rows)
    assert ConceptMap.from_file(write(text)).pairs("en", "es") == [("lemma", "lema")]


@pytest.mark.parametrize(
    ("name", "languages", "word", "translation", "entries"),
    [
        ("cedict_1_0_ts_utf-8_mdbg.txt.gz", ("zh", "en"), "欧盟", "european union", 400_000),
        ("freedict-eng-spa.index", EN_ES, "box", "caja", 8_000),
        ("tibetan-chinese.utf16.txt.gz", ("bo", "zh"), "དཔལ་འབྱོར", "经济", 70_000),
        ("avwiki-langlinks.sql.gz", EN_ES, "skull", "cráneo", 1_400),
        ("wikidata-sample.json.bz2", ("en", "de"), "universe", "universum", 300),
    ],
)
def test_published_files(shared, name, languages, word, translation, entries):
    concepts = ConceptMap.from_file(shared / "data/dictionaries" / name, languages)
    assert translation in concepts.translations(word, *languages)
    assert len(concepts) > entries


def test_both_forms_of_a_freedict_dictionary_agree(shared):
    folder = shared / "data/dictionaries"
    forms = [ConceptMap.from_file(folder / f"freedict-spa-eng.{suffix}") for suffix in ("tei.gz", "dict.dz")]
    assert forms[0] == forms[1]
