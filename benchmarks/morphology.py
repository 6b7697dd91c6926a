"""Word forms, one lemma per form and the joint model on Hebrew: python -m benchmarks.morphology

Repeats the comparison of Elhadad, Adler, Goldberg and Cohen, "Topic Models for Morphologically Rich Languages" (2011).
The rows and the column for hspell appear where it is installed.
"""

import argparse
import shutil
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.measures import topic_coherence, translation_retrieval
from gensim_jointlda.text import Preparation, Prepared, prepare_corpora, read_documents
from gensim_jointlda.text.morphology import read_conllu
from gensim_jointlda.text.spelling import spell

from . import data
from .timing import cpu_timed

SEEDS = (0, 1, 2)
TOPICS, SWEEPS, TOP_LEMMAS = 128, 200, 15
BOOK_COLUMNS = {"mishna": "book", "mishneh_torah": "label"}
ANALYSERS: dict[str, Any] = {"built-in": True} | ({"hspell": "hspell"} if shutil.which("hspell") else {})
NOUNS = ["NOUN", "PROPN"]
CONTENT = {*NOUNS, "VERB", "ADJ"}
# The treebank has no documents, but its sentences are in order.
PASSAGE_WORDS = 300


def train(prepared: Prepared, seed: int, topics: int = TOPICS) -> JointLdaModel:
    return JointLdaModel.from_prepared(
        prepared, num_topics=topics, sweeps=SWEEPS, workers=1, random_state=seed, progress=False
    )


def first_guesses(prepared: Prepared) -> Prepared:
    """The same tokens, each with only its analyser's likeliest lemma."""
    assert prepared.concepts is not None
    best = {form: max(lemmas, key=lambda one: one[1])[0] for form, lemmas in prepared.concepts.analyses["he"].items()}
    return replace(prepared, concepts=ConceptMap.from_analyses(best, "he"))


class Reference:
    """Scores every model over the same lemmas: one analyser's first guesses, in the whole corpus."""

    def __init__(self, texts: list[str], analyser: Any) -> None:
        self.preparation = Preparation("he", morphology=analyser)
        self.texts = [self.lemmas(tokens) for tokens in self.preparation.tokens(texts)]
        self.numbers = {lemma: number for number, lemma in enumerate(sorted(set().union(*self.texts)))}
        self.present = np.zeros((len(self.numbers), len(texts)), bool)
        for document, lemmas in enumerate(self.texts):
            self.present[[self.numbers[lemma] for lemma in lemmas], document] = True

    def lemmas(self, tokens: list[str]) -> list[str]:
        forms = self.preparation.analysis.forms
        return [forms[token].best for token in tokens if type(forms[token].word) is str]

    def npmi(self, model: JointLdaModel) -> tuple[float, float]:
        """By document, and in gensim's windows of ten words. A compound's probability goes to both of its lemmas."""
        cells = [
            (self.numbers[lemma], word)
            for word, form in model.id2word.items()
            for lemma in self.lemmas(form.split("_"))
            if lemma in self.numbers
        ]
        mapping = sparse.csr_array((np.ones(len(cells)), np.array(cells).T), (len(self.numbers), model.num_terms))
        topics = (mapping @ model.get_topics().T).T
        in_windows = topic_coherence(topics, list(self.numbers), self.texts, "c_npmi", TOP_LEMMAS).value
        return float(np.mean([self._by_document(top) for top in np.argsort(-topics)[:, :TOP_LEMMAS]])), in_windows

    def _by_document(self, lemmas: np.ndarray) -> float:
        """Lemmas that never meet score -1."""
        rows = self.present[lemmas]
        joint = np.einsum("ad,bd->ab", rows, rows, dtype=float) / rows.shape[1]
        met = np.clip(joint, 1e-12, 1 - 1e-12)
        npmi = np.where(joint > 0, np.log(met / np.outer(joint.diagonal(), joint.diagonal())) / -np.log(met), -1)
        return float(npmi[np.triu_indices(len(lemmas), 1)].mean())


def units(texts: list[str]) -> Iterator[tuple[str, Prepared]]:
    def prepare(**options: Any) -> Prepared:
        return prepare_corpora({"he": texts}, progress=False, **options)

    yield "no analyser: word forms", prepare(lemmatize=False)
    for name, analyser in ANALYSERS.items():
        prepared = prepare(morphology=analyser)
        yield f"{name}: word forms", replace(prepared, concepts=None)
        yield f"{name}: one lemma", first_guesses(prepared)
        yield f"{name}: joint", prepared
        if analyser is True:
            yield f"{name}: joint, nouns", prepare(morphology=analyser, pos=NOUNS)
            yield f"{name}: joint, nouns, compounds", prepare(morphology=analyser, pos=NOUNS, compounds=True)


def study() -> None:
    """Means over the seeds."""
    for corpus, column in BOOK_COLUMNS.items():
        documents = list(read_documents(data.SHARED / "data" / corpus / "he.jsonl.gz", "he", label_column=column))
        texts, books = [str(document.text) for document in documents], [document.label for document in documents]
        references = [Reference(texts, analyser) for analyser in ANALYSERS.values()]
        folds = StratifiedKFold(3, shuffle=True, random_state=0)
        print(f"\n{corpus}: NPMI by document and by window over the lemmas of {', then of '.join(ANALYSERS)}; accuracy")
        for name, prepared in units(texts):
            scores = []
            for seed in SEEDS:
                model = train(prepared, seed)
                features = np.sqrt(model.training_topics())
                accuracy = cross_val_score(LogisticRegression(C=100, max_iter=300), features, books, cv=folds).mean()
                scores.append([*(value for reference in references for value in reference.npmi(model)), accuracy])
            means = "  ".join(f"{np.mean(score):.3f} ±{np.std(score, ddof=1):.3f}" for score in np.transpose(scores))
            print(f"  {name:34} {means}", flush=True)


def treebank() -> None:
    """The model trains on the treebank's plain text and other Hebrew news, or on the other news alone."""
    words = list(read_conllu(data.SHARED / "data" / "ud_hebrew_htb" / "he_htb-ud-test.conllu.gz"))
    passages = [words[start : start + PASSAGE_WORDS] for start in range(0, len(words), PASSAGE_WORDS)]
    tokens = [[spell(form) for form, gold in passage if gold.pos in CONTENT] for passage in passages]
    forms = [form for passage in tokens for form in passage]
    lemmas = [spell(gold.lemma) for _, gold in words if gold.pos in CONTENT]
    news = [document.text for corpus in ("ntrex", "sib200") for document in data.documents(corpus, "he")]
    own = [" ".join(form for form, _ in passage) for passage in passages]

    def right(chosen: Any) -> str:
        return f"{np.mean([ours == gold for ours, gold in zip(chosen, lemmas, strict=True)]):.3f}"

    print(f"\nTreebank, test part: {len(forms):,} nouns, names, verbs and adjectives")
    print(f"  without morphology: right {right(map(Preparation('he').rules.lemma, forms))}")
    for name, analyser in ANALYSERS.items():
        known = Preparation("he", morphology=analyser).analysis.forms
        offered = np.mean([gold in known.lemmas(form) for form, gold in zip(forms, lemmas, strict=True)])
        size = np.mean([len(known.lemmas(form)) for form in forms])
        print(f"  {name}: gold offered {offered:.3f} among {size:.2f}, first guess {right(map(known.best, forms))}")
        for case, texts in (("training", news + own), ("new", news)):
            model = train(prepare_corpora({"he": texts}, morphology=analyser, progress=False), seed=0, topics=32)
            chosen = (choice.lemma for passage in model.choose_lemmas(tokens) for choice in passage)
            print(f"    chosen by the model in {case} documents {right(chosen)}")
        nouns = Preparation("he", morphology=analyser, pos=NOUNS).tokens(form for form, _ in words)
        kept, are = np.array([bool(found) for found in nouns]), np.array([gold.pos in NOUNS for _, gold in words])
        print(f"    nouns only: precision {are[kept].mean():.3f}, recall {kept[are].mean():.3f}")


def bilingual() -> None:
    """English and Hebrew train on different halves of the news, and are then asked for the translations."""
    concepts = ConceptMap.from_file(data.SHARED / "data" / "dictionaries" / "muse.en-he.txt.gz", ("en", "he"))
    texts = {language: [document.text for document in data.documents("ntrex", language)] for language in ("en", "he")}
    halves = {"en": texts["en"][::2], "he": texts["he"][1::2]}
    print("\nNTREX with MUSE en-he: Hebrew tokens linked, and articles whose translation is nearest in 20 topics")
    settings = {"word forms": {"lemmatize": {"he": False}}, "without morphology": {}}
    settings |= {f"joint, {name}": {"morphology": {"he": analyser}} for name, analyser in ANALYSERS.items()}
    for name, options in settings.items():
        prepared, found = prepare_corpora(halves, concepts, progress=False, **options), []
        for seed in range(10):
            model = train(prepared, seed, topics=20)
            found.append(translation_retrieval(*(model.infer(texts[language], language) for language in texts))[0])
        linked = model.coverage["he"].linked_tokens / model.coverage["he"].tokens
        print(f"  {name:20} {linked:.2f}  {np.mean(found):.3f} ±{np.std(found, ddof=1):.3f}", flush=True)


def speed() -> None:
    """From raw text to bags of words, and back to a lemma for every token, with the lexicons loaded."""
    texts = [document.text for document in data.documents("mishneh_torah", "he")]
    size = sum(len(str(text).split()) for text in texts)
    print(f"\nMishneh Torah, {size:,} words: thousands a second")
    for name, analyser in {"without morphology": False, **ANALYSERS}.items():
        prepare_corpora({"he": texts[:1]}, morphology=analyser)
        seconds, prepared = cpu_timed(prepare_corpora, {"he": texts}, morphology=analyser, progress=False)
        print(f"  prepare_corpora, {name}: {size / seconds / 1000:.0f}")
        if analyser is True:
            print(f"  choose_lemmas: {size / cpu_timed(train(prepared, 0).choose_lemmas, texts)[0] / 1000:.0f}")


def training() -> None:
    """The models take turns, so that a busy machine slows them alike."""
    for corpus in BOOK_COLUMNS:
        texts = {"he": data.documents(corpus, "he")}
        joint = prepare_corpora(texts, morphology=True, progress=False)
        inputs = (joint, replace(joint, concepts=None), prepare_corpora(texts, lemmatize=False, progress=False))
        seconds = np.array([[cpu_timed(train, prepared, seed)[0] for prepared in inputs] for seed in SEEDS])
        same, alone = np.median(seconds[:, :1] / seconds[:, 1:], axis=0)
        print(
            f"\n{corpus}: joint {np.median(seconds[:, 0]):.2f} s, {same:.2f}x word forms on the same tokens, "
            f"{alone:.2f}x word forms prepared without an analyser"
        )


PARTS = {part.__name__: part for part in (speed, training, treebank, bilingual, study)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    for part in parser.parse_args().parts:
        PARTS[part]()
