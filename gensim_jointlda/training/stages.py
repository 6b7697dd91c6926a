"""A training run, as its stages in order. An update is the same run, with the earlier counts as part of the prior."""

import logging
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from ..engine.chain import LEARN_AFTER, Chain, Method
from ..engine.checkpoint import Checkpoint
from ..engine.rows import Rows
from ..engine.schedule import Schedule
from ..linking.coverage import measure_coverage
from ..linking.lexicon import Lexicon
from ..linking.links import Ties
from ..linking.sources import DictionaryEntries
from ..priors.alphas import Alphas
from ..priors.arguments import alpha_by_length
from ..priors.documents import DocumentPriors, LabelPrior, PlainPrior
from ..priors.languages import LanguageShares
from ..priors.words import WordPrior
from ..topics.result import Result
from .corpus import TrainingCorpus
from .encoding import Encoding
from .estimate import estimate
from .methods import Run, method_named
from .priors import with_references
from .resources import Resources
from .spelling import judged
from .start import without_needless_sweeps

logger = logging.getLogger(__name__)

# After each sweep, a watcher gets the schedule and a way to see the result so far.
Watcher = Callable[[Schedule, Callable[[], Result]], None]


def train(start: Result, corpus: TrainingCorpus, resources: Resources, watch: Watcher) -> Result:
    """Train on `corpus` from `start`, which is an untrained result or a trained one with any new words added."""
    corpus, method_class = corpus.completed(start), method_named(start.settings.method)
    bags, documents, seed = list(corpus.bags.values()), corpus.documents, start.settings.seed + start.updates

    lexicon = number_words(start, corpus)
    encoding = Encoding(start, corpus, lexicon, resources)
    document_priors, word_prior = choose_document_priors(start, corpus, encoding), choose_word_prior(start, lexicon)
    run = Run(start, corpus, lexicon, read_entries(start, lexicon), resources, document_priors, encoding)
    tied = [] if start.updates else method_class.tied_pairs(run)
    run = run._replace(entries=encoding.with_sure_links(run.entries))

    alphas = document_priors.alphas()
    rows = Rows(documents.lengths, documents.groups, alphas)
    resources.check_room(lexicon.frequencies, bags, rows, is_plain=len(bags) == 1 and start.concepts is None)

    method = method_class(run, tied, word_prior)
    schedule = plan_schedule(run, method, alphas, word_prior)
    normalised = method.normalised and len(bags) > 1
    with resources.sampler(bags, rows, method.edges, (alphas, word_prior), normalised, seed) as sampler:
        chain = Chain(sampler, method, document_priors, schedule, corpus.lengths, seed)
        result = sample(chain, resources, watch, partial(estimate, run, method, chain))
    return result if start.links else judged(result, method_class.spelled_pairs(run))


def number_words(start: Result, corpus: TrainingCorpus) -> Lexicon:
    """Give all languages' words and lemmas one numbering."""
    words = {name: part.words for name, part in start.languages.items()}
    frequencies = [part.frequencies + corpus.bags[name].frequencies for name, part in start.languages.items()]
    return Lexicon(words, frequencies, start.concepts, start.eta * start.num_topics)


def read_entries(start: Result, lexicon: Lexicon) -> Ties:
    """Find the dictionary's entries among the terms, and log how much of each language they cover."""
    entries = DictionaryEntries(lexicon, start.concepts).extend(Ties.none())
    if logger.isEnabledFor(logging.INFO) and len((links := entries.translations(lexicon)).left):
        for language, coverage in zip(lexicon.languages, measure_coverage(lexicon, links), strict=True):
            logger.info("%s: %s", language, coverage)
    return entries


def choose_document_priors(start: Result, corpus: TrainingCorpus, encoding: Encoding) -> DocumentPriors:
    """Stack the priors: labels, the plain one, the languages' shares, and any other. An update learns no alpha."""
    rule = "given" if start.updates else start.settings.alpha_rule
    alpha = alpha_by_length(corpus.lengths, start.num_topics) if rule == "by length" else start.alpha
    labels = [LabelPrior(corpus.labels, start.topic_labels, start.settings.label_topics)] if corpus.labels else []
    others = [prior.copy() for prior in start.priors]
    is_parted = method_named(start.settings.method).parts_languages and len(start.languages) > 1
    if is_parted and start.settings.separate and not any(isinstance(prior, LanguageShares) for prior in others):
        others.insert(0, LanguageShares())
    stack = [
        *labels,
        PlainPrior(alpha, rule == "learned"),
        *encoding.with_prior(with_references(others, bool(corpus.references))),
    ]
    documents = corpus.documents._replace(seed=start.settings.seed + start.updates, is_update=bool(start.updates))
    return DocumentPriors(stack, documents, start.num_topics)


def choose_word_prior(start: Result, lexicon: Lexicon) -> WordPrior:
    """Gather eta, the boosts of seed words and, for an update, the counts so far."""

    def stacked(tables: Sequence[sparse.csr_array | None]) -> sparse.csr_array:
        blocks = [sparse.csr_array((1, 1), dtype=np.float32) if table is None else table.copy() for table in tables]
        for block, words in zip(blocks, np.diff(lexicon.word_starts), strict=True):
            block.resize(words, start.num_topics)  # A table lacks the newest words.
        return sparse.vstack(blocks, format="csr")

    boosts, counts = zip(*((part.boosts, part.word_counts) for part in start.languages.values()), strict=True)
    return WordPrior(
        start.eta,
        start.settings.learn_eta and not start.updates,
        stacked(boosts) if any(table is not None for table in boosts) else None,
        stacked(counts) if start.updates else None,
    )


def plan_schedule(run: Run, method: Method, alphas: Alphas, word_prior: WordPrior) -> Schedule:
    """Plan the sweeps. Only new, plain LDA is annealed, which would loosen what a dictionary or labels tie."""
    settings, stack = without_needless_sweeps(run.start, run.corpus).settings, run.document_priors.stack
    is_free = not (run.start.updates or alphas.masks or word_prior.boosts is not None)
    is_free = is_free and all(prior.allows_annealing for prior in stack)
    annealing, learns = 0.0, settings.alpha_rule == "learned" or word_prior.learn
    if is_free and len(run.lexicon.languages) == 1 and method.edges.is_plain:
        annealing = LEARN_AFTER if learns else np.inf
    learns = learns or any(prior.settles_slowly for prior in stack)
    tokens = int(run.corpus.lengths.sum())
    return Schedule.plan(settings.sweeps, settings.passes, method.staged, tokens, annealing, learns)


def sample(chain: Chain, resources: Resources, watch: Watcher, result_so_far: Callable[[], Result]) -> Result:
    """Run the chain to its end, from its checkpoint if it has one."""
    checkpoint = None if resources.checkpoint is None else Checkpoint(resources.checkpoint, chain)

    def after_sweep() -> None:
        if checkpoint is not None:
            checkpoint.save_if_due()
        watch(chain.schedule, result_so_far)

    chain.run(after_sweep, resources.progress)
    chain.sampler.finish()  # The documents' topics take the tokens' place in memory.
    result = result_so_far()
    if checkpoint is not None and not resources.keep_checkpoint:
        checkpoint.path.unlink(missing_ok=True)
    return result
