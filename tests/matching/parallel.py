"""Generated translations between two invented languages that share no spelling."""

from functools import cache

import numpy as np

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.matching import CrossLanguageIndex

WORDS, THEMES = 900, 6
ALPHABETS = {"en": "abcdefghij", "ru": "бгджзилпфц", "el": "αβγδεζηθικ"}


def word(number, language):
    return "".join(ALPHABETS[language][int(digit)] for digit in f"{number:04d}")


def translations(size, seed=0, languages=("en", "ru")):
    """Document n says the same in every language, but each loses a fifth of the words."""
    rng, texts = np.random.default_rng(seed), {language: [] for language in languages}
    for number in range(size):
        numbers = rng.integers(WORDS // THEMES, size=50) * THEMES + number % THEMES
        for language in languages:
            texts[language].append([word(n, language) for n in numbers if rng.random() < 0.8])
    return texts


def dictionary(step, languages=("en", "ru")):
    return ConceptMap([[word(n, language) for language in languages] for n in range(0, WORDS, step)], languages)


@cache
def model(step=1, languages=("en", "ru")):
    """Its dictionary has one word in `step`."""
    texts = {language: translations(120, seed + 1, languages)[language] for seed, language in enumerate(languages)}
    options = {"num_topics": THEMES, "sweeps": 40, "random_state": 0, "workers": 1}
    return JointLdaModel.from_texts(texts, dictionary(step, languages), **options)


def indexed(trained, texts, **options):
    index = CrossLanguageIndex(trained, **options)
    for language, documents in texts.items():
        index.add_documents(documents, language)
    return index


def first_rank(matcher, source="en", target="ru"):
    return np.mean([found[0].id == key for key, found in matcher.match(source, target, 1)])
