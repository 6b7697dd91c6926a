"""Priors on a document's topics. Every model that knows something about its documents is one small class.

A run has a stack of them. Each changes the `Alphas` of those before it, starting from ones. They are held fixed within
a sweep and refitted between sweeps, so none needs a kernel of its own.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma

from .alphas import Alphas, Masks

Label = str | int
# A corpus that is too small or too plain would send a learned prior to zero or infinity.
LEARNED_RANGE = (1e-3, 10.0)
FIXED_POINT_STEPS = 5


class TrainingDocuments(NamedTuple):
    """What is known about the documents of a run, with an item for each language.

    `groups` numbers the documents from 0 across the languages, with equal numbers for translations. `metadata` has a
    mapping for each document and `references` its keys, or they are None for a language that was given none.
    `seed` is for any draws that a prior makes at its start.
    """

    languages: tuple[str, ...]
    lengths: list[np.ndarray]
    groups: list[np.ndarray]
    metadata: list[Sequence[Mapping[str, Any]] | None]
    references: Sequence[Sequence[Sequence[Label]] | None] = ()
    seed: int = 0
    is_update: bool = False

    @property
    def num_groups(self) -> int:
        return int(max(groups.max(initial=0) for groups in self.groups)) + 1

    def group_languages(self) -> np.ndarray:
        """Return each group's language. A group that spans several has the number after the last language's."""
        languages = np.full(self.num_groups, -1, np.int32)
        for language, groups in enumerate(self.groups):
            languages[groups] = np.where(languages[groups] < 0, language, len(self.languages))
        return languages


class Assignments:
    """The present state of the chain, as a prior sees it. `totals` is the (languages, topics) tokens."""

    def __init__(self, count: Callable[[], sparse.csr_array], totals: np.ndarray, random: np.random.Generator) -> None:
        self._count, self.totals, self.random = count, totals, random

    @cached_property
    def counts(self) -> sparse.csr_array:
        """The tokens of each group in each topic, (groups, topics). They are gathered only if they are asked for."""
        return self._count()


class DocumentPrior:
    """A prior on the topics of documents. Subclasses override what they need; see docs/architecture.md.

    All that a prior must remember is in `settings` (JSON values) and `parameters` (arrays), which checkpoints and model
    files keep. Its class is found again by its `kind`. A class without one is for a single run, and is not saved.
    """

    kind: ClassVar[str | None] = None
    kinds: ClassVar[dict[str, type["DocumentPrior"]]] = {}
    # Whether `for_new` looks at the documents. If it does not, its result is worked out once for each language.
    reads_documents: ClassVar[bool] = False
    # Annealing can leave a few topics empty when documents fall into groups, and it washes out a prior's own start.
    allows_annealing: ClassVar[bool] = True
    # A prior that is being learned goes on gaining slowly, so convergence is judged over more sweeps.
    settles_slowly: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        if kind := vars(cls).get("kind"):
            cls.kinds[kind] = cls

    def __init__(self, **settings: Any) -> None:
        self.settings = settings
        self.parameters: dict[str, np.ndarray] = {}

    def start(self, documents: TrainingDocuments, topics: int) -> None:
        """Prepare for a run. In an update, `parameters` already holds what earlier runs learned."""

    def alphas(self, base: Alphas) -> Alphas:
        """Return the training documents' priors, given those of the priors before this one."""
        return base

    def refit(self, assignments: Assignments, base: Alphas) -> bool:
        """Learn from the chain, and say whether `alphas` has changed. It is called every ten sweeps of the burn-in."""
        return False

    def finished(self, assignments: Assignments, means: sparse.csr_array, base: Alphas) -> "DocumentPrior":
        """Return what a result keeps, given also the groups' mean counts. The chain may go on, so change nothing."""
        return self.copy()

    def for_new(self, base: np.ndarray, language: int, documents: Sequence[Any] | None) -> np.ndarray:
        """Return the (documents or 1, topics) priors of new documents. None asks for that of a typical one."""
        return base

    def regrouped(self, mapping: np.ndarray | sparse.csr_array) -> "DocumentPrior":
        """Return the prior for topics that were merged, split, dropped or reordered, and leave this one as it is.

        `mapping` (old topics, new topics) is the share of each old topic that goes to each new one. A row sums to 1,
        or to 0 if its topic is dropped. The plain alpha that precedes this prior becomes `alpha @ mapping`.
        """
        if self.parameters:
            raise ValueError(
                f"The model's topics cannot be changed, because its prior {type(self).__name__} does not say what "
                "becomes of its parameters. Give that class a method regrouped()."
            )
        return self.copy()

    def check(self, languages: int, topics: int) -> None:
        """Raise a ValueError or a KeyError unless what a model's file held fits that model."""

    def copy(self) -> "DocumentPrior":
        """Return what is remembered of this prior, without what `start` made."""
        return self.restored(self.settings, self.parameters)

    @classmethod
    def restored(cls, settings: Mapping[str, Any], parameters: Mapping[str, np.ndarray]) -> "DocumentPrior":
        """Make a prior from copies of what it remembers."""
        prior = cls.__new__(cls)
        prior.settings = copy.deepcopy(dict(settings))
        prior.parameters = {name: np.array(values) for name, values in parameters.items()}
        return prior


class PlainPrior(DocumentPrior):
    """The same `alpha` for every document. It is learned by the fixed point of Minka (2000) if `learn` is set."""

    settles_slowly = False

    def __init__(self, alpha: np.ndarray, learn: bool = False) -> None:
        super().__init__(learn=learn)
        self.parameters["alpha"] = alpha.astype(float)

    def alphas(self, base: Alphas) -> Alphas:
        return base.times(self.parameters["alpha"])

    def refit(self, assignments: Assignments, base: Alphas) -> bool:
        if not self.settings["learn"]:
            return False
        counts, alpha = assignments.counts, self.parameters["alpha"]
        masks = base.masks or Masks(sparse.csr_array((1, len(alpha))), np.zeros(counts.shape[0], np.int32), 0)
        mask, length, documents_like = tally(masks.of_group, counts.sum(axis=1))
        topic, count, entries_like = tally(counts.indices, counts.data)
        for _ in range(FIXED_POINT_STEPS):
            own, sums = alpha[topic], masks.sums(alpha)
            used = np.bincount(topic, entries_like * (digamma(count + own) - digamma(own)), len(alpha))
            offered = np.bincount(
                mask, documents_like * (digamma(length + sums[mask]) - digamma(sums[mask])), len(sums)
            )
            alpha = np.clip(alpha * used / np.maximum(masks.by_topic(offered), 1e-9), *LEARNED_RANGE)
        self.parameters["alpha"] = alpha
        return True


class LabelPrior(DocumentPrior):
    """Labeled LDA (Ramage and others, 2009): a document with labels may use only their topics and the free ones.

    `labels` has each document's labels for any of the languages. The first `label_topics` topics belong to labels.
    """

    settles_slowly = False

    def __init__(
        self, labels: Mapping[str, Sequence[tuple[Label, ...]]], topic_labels: Sequence[Label | None], label_topics: int
    ) -> None:
        super().__init__()
        self._labels, self._topic_labels = labels, topic_labels[:label_topics]

    def start(self, documents: TrainingDocuments, topics: int) -> None:
        of_group: dict[int, frozenset[Label]] = {}
        for language, groups in zip(documents.languages, documents.groups, strict=True):
            for group, labels in zip(groups.tolist(), self._labels.get(language, ()), strict=False):
                of_group[group] = of_group.get(group, frozenset()).union(labels)
        numbers: dict[frozenset[Label], int] = {frozenset(): 0}
        mask_of = np.zeros(documents.num_groups, np.int32)
        mask_of[list(of_group)] = [numbers.setdefault(labels, len(numbers)) for labels in of_group.values()]
        topics_of: dict[Label | None, list[int]] = {}
        for topic, label in enumerate(self._topic_labels):
            topics_of.setdefault(label, []).append(topic)
        chosen = [sorted(topic for label in labels for topic in topics_of.get(label, ())) for labels in numbers]
        columns, starts = np.fromiter(chain.from_iterable(chosen), np.int32), np.cumsum([0, *map(len, chosen)])
        table = sparse.csr_array((np.ones(len(columns)), columns, starts), (len(chosen), topics))
        self._masks = Masks(table, mask_of, len(self._topic_labels)) if len(chosen) > 1 else None

    def alphas(self, base: Alphas) -> Alphas:
        return base._replace(masks=self._masks)


class DocumentPriors:
    """The stack of priors of one run."""

    def __init__(self, priors: Sequence[DocumentPrior], documents: TrainingDocuments, topics: int) -> None:
        self.stack, self._shape = priors, (documents.num_groups, topics)
        self._ones = Alphas(np.ones((1, 1, topics)))
        for prior in priors:
            prior.start(documents, topics)

    def alphas(self) -> Alphas:
        """Return the priors of all documents, checked for the kernel."""
        alphas = self._ones
        for prior in self.stack:
            alphas = prior.alphas(alphas)
        return alphas.checked(*self._shape)

    def refit(self, assignments: Assignments) -> bool:
        """Let each prior learn in turn, and say whether any has changed."""
        alphas, changed = self._ones, False
        for prior in self.stack:
            changed |= bool(prior.refit(assignments, alphas))
            alphas = prior.alphas(alphas)
        return changed

    def finished(self, assignments: Assignments, means: sparse.csr_array) -> tuple[DocumentPrior, ...]:
        """Return the priors that a result keeps."""
        alphas, kept = self._ones, []
        for prior in self.stack:
            kept += [prior.finished(assignments, means, alphas)] if prior.kind else []
            alphas = prior.alphas(alphas)
        return tuple(kept)


def seed_from(random: np.random.Generator) -> int:
    """Draw a seed for a kernel."""
    return int(random.integers(1 << 63))


def tally(groups: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct (group, value) pairs, and how often each occurs."""
    keys, counts = np.unique(groups.astype(np.int64) << 32 | values.astype(np.int64), return_counts=True)
    return keys >> 32, keys & 0xFFFFFFFF, counts
