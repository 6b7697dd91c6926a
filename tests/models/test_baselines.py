import numpy as np
import pytest
from scipy import sparse

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.measures import log_likelihood, perplexity, split_documents
from gensim_jointlda.models.baselines import CorrLda, PooledLda, WordTrans

TOPICS, WORDS, ALPHA, ETA = 3, 24, 0.3, 0.1
OPTIONS = {"num_topics": TOPICS, "alpha": ALPHA, "eta": ETA, "sweeps": 100, "random_state": 0, "workers": 1}
ID2WORD = dict.fromkeys(("en", "es"), {word: f"w{word}" for word in range(WORDS)})


@pytest.fixture(scope="module")
def paired():
    """Documents drawn from CorrLDA. A spelling has different topics in the two languages."""
    rng = np.random.default_rng(0)
    source, target = rng.dirichlet(np.full(WORDS, 0.15), (2, TOPICS))
    counts = {"en": [], "es": []}
    for mixture in rng.dirichlet(np.full(TOPICS, ALPHA), 40):
        tokens = rng.multinomial(28, mixture)
        counts["en"].append(sum(map(rng.multinomial, tokens, source)))
        counts["es"].append(rng.multinomial(28, tokens / 28 @ target))
    return {language: sparse.csr_matrix(np.array(rows)) for language, rows in counts.items()}


def exact_corrlda(source, target, sweeps=120, averaged=80):
    """The collapsed Gibbs sampler, token by token. Returns (mixtures, topics) for the source and for the target."""
    rng = np.random.default_rng(0)
    cells = [counts.tocoo() for counts in (source, target)]
    tokens = [np.repeat(np.c_[part.row, part.col], part.data, axis=0).tolist() for part in cells]
    topics = [[None] * len(side) for side in tokens]
    documents, words = np.zeros((2, source.shape[0], TOPICS)), np.zeros((2, WORDS, TOPICS))
    mean_documents, mean_words = np.zeros_like(documents), np.zeros_like(words)
    for sweep in range(sweeps):
        for side in (0, 1):
            for token, (document, word) in enumerate(tokens[side]):
                (n, m), old = documents[:, document], topics[side][token]
                if old is not None:
                    if side == 0 and n[old] == 1 and m[old]:
                        continue  # Target words depend on this token's topic.
                    documents[side, document, old] -= 1
                    words[side, word, old] -= 1
                weights = n if side else (n + ALPHA) * (1 + 1 / np.maximum(n, 1)) ** m
                weights = np.cumsum(weights * (words[side, word] + ETA) / (words[side].sum(axis=0) + WORDS * ETA))
                new = topics[side][token] = weights.searchsorted(rng.random() * weights[-1], "right")
                documents[side, document, new] += 1
                words[side, word, new] += 1
        if sweep >= sweeps - averaged:
            mean_documents += documents / averaged
            mean_words += words / averaged
    mixtures, word_topics = [mean_documents[0] + ALPHA, mean_documents[0]], mean_words + ETA
    return [(m / m.sum(axis=1, keepdims=True), w / w.sum(axis=0)) for m, w in zip(mixtures, word_topics, strict=True)]


def test_corrlda_predicts_as_the_exact_sampler_does(paired):
    train, test = ({language: split_documents(paired[language])[part] for language in paired} for part in (0, 1))
    model = CorrLda(train, ID2WORD, **OPTIONS)
    for language, exact in zip(paired, exact_corrlda(*train.values()), strict=True):
        fit = log_likelihood(model.training_topics(language), model.get_topics(language).T, test[language])
        assert perplexity(fit) == pytest.approx(perplexity(log_likelihood(*exact, test[language])), rel=0.03)
    assert not len(model.model.word_links("en", "es").weight)
    mismatched = model.translation_perplexity({"en": train["en"][::-1], "es": test["es"]})
    assert model.translation_perplexity({"en": train["en"], "es": test["es"]}) < 0.7 * mismatched


def test_pooled_lda_splits_its_topics_by_language(paired):
    model = PooledLda(paired, ID2WORD, **OPTIONS | {"num_topics": 6})
    english, spanish = (model.get_topics(language).sum(axis=1) for language in paired)
    assert english + spanish == pytest.approx(1, abs=1e-5) and np.minimum(english, spanish).max() < 0.1
    assert model.infer(paired["es"], "Spanish") == pytest.approx(model.training_topics("es"), abs=0.25)
    plain = model.perplexity(paired)
    model.conditioned = True
    assert model.get_topics("es").sum(axis=1) == pytest.approx(1) and model.perplexity(paired) < plain


def test_pooled_lda_of_one_language_is_lda(paired):
    pooled = PooledLda({"es": paired["es"]}, {"es": ID2WORD["es"]}, **OPTIONS)
    plain = JointLdaModel(paired["es"], id2word=ID2WORD["es"], **OPTIONS)
    assert pooled.perplexity({"es": paired["es"]}) == pytest.approx(plain.perplexity(paired["es"]))


def test_wordtrans_follows_its_formula():
    id2word = {"en": {0: "bank", 1: "river", 2: "odd"}, "es": {0: "banco", 1: "orilla", 2: "río"}}
    concepts = ConceptMap([("bank", "banco", 0.6), ("bank", "orilla", 0.2), ("river", "río")], ("en", "es"))
    model = WordTrans({"en": [], "es": [[(0, 4), (2, 3)]]}, id2word, concepts, smoothing=0.2)
    pairs = {"en": [[(0, 1), (1, 3), (2, 5)], [(2, 1)]], "es": [[(1, 1), (2, 2)], [(0, 1)]]}
    orilla, rio, untranslated = 0.8 * 0.25 * 0.25 + 0.2 * 0.1, 0.8 * 0.75 + 0.2 * 0.4, 0.5
    assert model.translation_perplexity(pairs) == pytest.approx((orilla * rio**2 * untranslated) ** -0.25)
    model.smoothing = 0
    with pytest.raises(ValueError, match="above 0"):
        model.translation_perplexity(pairs)


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: CorrLda({"en": [[(0, 1)]], "es": []}, ID2WORD), "paired by their order"),
        (lambda: CorrLda({"en": []}, {"en": {0: "a"}}), "two languages"),
        (lambda: PooledLda([[(0, 1)]], ID2WORD), "same languages"),
        (lambda: PooledLda({"en": [[(WORDS, 1)]], "es": []}, ID2WORD), "word id 24"),
        (lambda: WordTrans({"en": [], "es": []}, ID2WORD, ConceptMap([("a", "b")], ("en", "es"))), "No word pair"),
    ],
)
def test_refuses(make, message):
    with pytest.raises(ValueError, match=message):
        make()
