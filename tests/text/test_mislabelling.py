import pytest

from gensim_jointlda.text import prepare_corpora
from gensim_jointlda.text.sample import sample_texts

EN, ES = ([document.text for document in documents] for documents in sample_texts().values())


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"es": EN, "en": ES}, "given as 'es' are in 'en'"),
        ({"en": EN, "es": iter(EN)}, "given as 'es' are in 'en'"),
        ({"en": EN, "sp": ES}, "given as 'sp' are in 'es'"),
    ],
)
def test_text_under_another_languages_name_is_refused(texts, message):
    with pytest.raises(ValueError, match=message):
        prepare_corpora(texts)


def test_a_countrys_code_is_pointed_out():
    with pytest.warns(UserWarning, match="Did you mean 'zh'"):
        prepare_corpora({"cn": ["今天 天气 很好"]})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "texts",
    [
        {"en": EN, "es": [text for both in zip(EN, ES, strict=True) for text in both]},
        {"es": ES, "gl": ES},
        {"source": EN, "target": ES},
        {"en": [text.split() for text in ES], "es": ES},
    ],
    ids=["half untranslated", "a relative without stop words", "own names", "final tokens"],
)
def test_no_other_text_is_refused_or_loses_documents(texts):
    assert [len(ids) for ids in prepare_corpora(texts).ids.values()] == list(map(len, texts.values()))
