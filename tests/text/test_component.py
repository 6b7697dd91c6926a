import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from gensim_jointlda import ConceptMap
from gensim_jointlda.text import Preparation, pipelines, prepare_corpora

TEXT = "The European Union held meetings on river pollution"
TAGS = {
    "The": ("DET", "the"),
    "European": ("ADJ", "european"),
    "Union": ("PROPN", "Union"),
    "held": ("VERB", "hold"),
    "meetings": ("NOUN", "meeting"),
    "on": ("ADP", "on"),
    "river": ("NOUN", "river"),
    "pollution": ("NOUN", "pollution"),
}


def tagger():
    """A pipeline that tags like a trained one, from a table."""
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    for word, (pos, lemma) in TAGS.items():
        ruler.add([[{"ORTH": word}]], {"POS": pos, "LEMMA": lemma})
    return nlp


@pytest.fixture
def installed(monkeypatch):
    monkeypatch.setattr(spacy.util, "get_installed_models", lambda: ["en_table"])
    monkeypatch.setattr(spacy, "load", lambda name, exclude: tagger())
    return "en_table"


def test_spacy_finds_the_component_and_runs_it_in_two_processes():
    script = """if __name__ == "__main__":
    import spacy, sys
    nlp = spacy.blank("es"); nlp.add_pipe("jointlda_tokens")
    print([doc._.topic_tokens for doc in nlp.pipe(["Las casas", "", "los perros"], n_process=2, batch_size=1)])
    print("gensim" in sys.modules)"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["[['casa'], [], ['perro']]", "False"]


def test_the_dictionary_and_the_config_are_serialised(tmp_path):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("jointlda_tokens", config={"extra_stop_words": ["river"]})
    concepts = component.add_concepts(ConceptMap([("European Union", "欧盟"), ("Houses", "房子")], ("en", "zh")))
    assert concepts.words("en") == ["european_union", "house"]
    nlp.to_disk(tmp_path)
    from_bytes = spacy.blank("en")
    from_bytes.add_pipe("jointlda_tokens")
    expected = ["european_union", "hold", "meeting", "pollution"]
    for copy in (nlp, spacy.load(tmp_path), from_bytes.from_bytes(nlp.to_bytes()), pickle.loads(pickle.dumps(nlp))):
        assert copy(TEXT)._.topic_tokens == expected
    stored = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    assert next(DocBin().from_bytes(stored).get_docs(nlp.vocab))._.topic_tokens == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [("zh", "學校的老師", ["学校", "老师"]), ("ja", "男は述べた", ["男", "述べる"]), ("he", "הַבָּתִּים", ["בית"])],
)
def test_blank_pipelines(language, text, expected):
    nlp = spacy.blank(language)
    nlp.add_pipe("jointlda_tokens")
    assert nlp(text)._.topic_tokens == expected


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, "european union hold meeting river pollution"),
        ({"pos": ["NOUN"]}, "meeting river pollution"),
        ({"pos": ["NOUN", "PROPN"], "phrases": ["european union"]}, "european_union meeting river pollution"),
        ({"compounds": True}, "european union hold meeting river_pollution"),
    ],
)
def test_tags_in_the_component_and_in_a_preparation(config, expected, installed):
    nlp = tagger()
    nlp.add_pipe("jointlda_tokens", config=config)
    assert nlp(TEXT)._.topic_tokens == expected.split()
    assert list(Preparation("en", pipeline=installed, **config).tokens([TEXT, ""])) == [expected.split(), []]


def test_a_long_text_is_tagged_in_parts(installed, monkeypatch):
    monkeypatch.setattr(pipelines, "PART_CHARACTERS", 20)
    preparation = Preparation("en", pipeline=installed, pos=["VERB"])
    assert list(preparation.tokens([(TEXT + " ") * 5, TEXT])) == [["hold"] * 5, ["hold"]]


def test_frequent_compounds_are_remembered_and_rare_ones_split(installed):
    texts = {"en": ["river pollution"] * 3 + ["pollution meetings on river", "meetings on pollution", "river"]}
    prepared = prepare_corpora(texts, pipeline=installed, compounds=True, no_below=2)
    assert list(prepared.id2word["en"].values()) == ["meeting", "pollution", "river", "river_pollution"]
    again = prepared.preparations["en"].tokens(texts["en"])
    assert list(map(prepared.id2word["en"].doc2bow, again)) == list(prepared.corpus["en"])


def test_a_pipeline_of_another_language_is_refused(installed):
    with pytest.raises(ValueError, match="is for 'en', not 'es'"):
        list(Preparation("es", pipeline=installed).tokens(["casa"]))
