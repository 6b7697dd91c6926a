"""Corpora drawn from known topics."""

import hashlib
from functools import cache

import numpy as np
from gensim.corpora import Dictionary

from gensim_jointlda import ConceptMap, JointLdaModel

THEMES, WORDS = 4, 16


def word(language, theme, rank):
    """Random letters, so that spelling gives no translation away."""
    return "".join(chr(97 + byte % 26) for byte in hashlib.sha256(f"{language}{theme}.{rank}".encode()).digest()[:9])


class Planted:
    """Each document draws nine tenths of its tokens from theme `number % THEMES`. No two are translations."""

    def __init__(self, languages=("en", "es"), documents=80, length=30, seed=0, spell=word):
        rng = np.random.default_rng(seed)
        self.languages, self.spell, self.texts, self.themes = languages, spell, {}, {}
        rates = 1 / np.arange(2, WORDS + 2)
        for language in languages:
            size = documents[language] if isinstance(documents, dict) else documents
            self.themes[language] = own = np.arange(size) % THEMES
            themes = np.where(rng.random((size, length)) < 0.9, own[:, None], rng.integers(THEMES, size=(size, length)))
            ranks = rng.choice(WORDS, (size, length), p=rates / rates.sum())
            words = [[spell(language, theme, rank) for rank in range(WORDS)] for theme in range(THEMES)]
            self.texts[language] = np.array(words)[themes, ranks].tolist()

    @property
    def id2word(self):
        return {language: Dictionary(texts) for language, texts in self.texts.items()}

    @property
    def corpus(self):
        return {language: list(map(words.doc2bow, self.texts[language])) for language, words in self.id2word.items()}

    def pairs(self, a="en", b="es", ranks=range(0, WORDS, 2)):
        return [(self.spell(a, theme, rank), self.spell(b, theme, rank)) for theme in range(THEMES) for rank in ranks]

    @property
    def concepts(self):
        """Half of the words, from the first language to each of the others."""
        first, *others = self.languages
        maps = [ConceptMap(self.pairs(first, other), (first, other)) for other in others]
        return maps[0].merge(*maps[1:]) if maps else None

    def model(self, **options):
        defaults = {"num_topics": THEMES, "sweeps": 60, "random_state": 0, "workers": 1, "progress": False}
        return JointLdaModel(
            **{"corpus": self.corpus, "id2word": self.id2word, "concepts": self.concepts} | defaults | options
        )

    def topics_of_themes(self, model, language):
        """The topic that the top four words of each theme get."""
        texts = [[self.spell(language, theme, rank) for rank in range(4)] * 5 for theme in range(THEMES)]
        return model.infer(texts, language).argmax(axis=1).tolist()

    def is_recovered(self, model):
        """Whether each theme has a topic of its own, the same in every language, which its documents get."""
        topics = np.array(self.topics_of_themes(model, self.languages[0]))
        return len(set(topics)) == THEMES and all(
            np.mean(model.infer(self.texts[language], language).argmax(axis=1) == topics[self.themes[language]]) > 0.95
            for language in self.languages
        )


ONE, TWO, THREE = Planted(("en",)), Planted(), Planted(("en", "es", "de"))


@cache
def trained(planted):
    """Shared between tests, which must not change it."""
    return planted.model()


def same_model(a, b):
    """Equal in every number and word that a file would hold."""
    (meta, arrays), (other_meta, other_arrays) = a.to_arrays(), b.to_arrays()
    same_arrays = arrays.keys() == other_arrays.keys() and all(
        np.array_equal(arrays[n], other_arrays[n]) for n in arrays
    )
    return same_arrays and meta == other_meta


def real_pcoa(topics):
    """pyLDAvis's own map. Newer versions of numpy give it complex coordinates, which it cannot write for any model."""
    from pyLDAvis import js_PCoA

    return js_PCoA(topics).real
