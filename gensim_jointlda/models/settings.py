"""The options of a model, checked."""

import os
import warnings
from collections.abc import Mapping, Set
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from gensim.utils import get_random_state

from ..common.languages import language_code

MOST_TOPICS = 32_767
METHODS = ("joint", "paper", "muto")
VARIATIONAL_OPTIONS = frozenset(
    {"batch", "chunks_as_numpy", "chunksize", "decay", "distributed", "eval_every", "ns_conf", "offset", "update_every"}
)
# `LdaModel.update` takes these for its E-step.
UPDATE_OPTIONS = VARIATIONAL_OPTIONS | {"iterations", "gamma_threshold"}

Value = TypeVar("Value")


@dataclass(frozen=True)
class Settings:
    """What a saved model remembers of its arguments."""

    method: str
    grow: bool
    sweeps: int | None
    passes: int
    seed: int
    topics_per_label: int
    alpha_rule: str = "given"
    learn_eta: bool = False
    label_topics: int = 0  # The first topics, which only documents with their label, or with none, may use.

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(map(repr, METHODS))}, not {self.method!r}.")
        if self.grow not in (True, False):
            raise ValueError(f"grow must be True or False, not {self.grow!r}.")
        object.__setattr__(self, "grow", bool(self.grow))
        if self.sweeps is not None:
            object.__setattr__(self, "sweeps", whole("sweeps", self.sweeps, 1))
        object.__setattr__(self, "passes", whole("passes", self.passes, 0))
        object.__setattr__(self, "topics_per_label", whole("topics_per_label", self.topics_per_label, 1, MOST_TOPICS))
        for name in ("seed", "label_topics"):
            object.__setattr__(self, name, whole(name, getattr(self, name), 0))

    def note_unused_passes(self) -> None:
        if self.sweeps is not None and self.passes > self.sweeps:
            warnings.warn(f"passes={self.passes} has no effect: sweeps={self.sweeps} is exact.", stacklevel=3)


def whole(name: str, value: Any, least: int, most: float = np.inf) -> int:
    """`value` as an int within bounds."""
    if isinstance(value, bool) or not isinstance(value, Real) or value < least or not value <= most or value % 1 != 0:
        bounds = f"of at least {least}" if most == np.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}.")
    return int(value)  # type: ignore[call-overload]


def number(name: str, value: Any, most: float = np.inf) -> float:
    """`value` as a float from 0 to `most`."""
    if not isinstance(value, Real) or value < 0 or not value <= most:
        bounds = "of at least 0" if most == np.inf else f"from 0 to {most:g}"
        raise ValueError(f"{name} must be a number {bounds}, not {value!r}.")
    return float(value)


def worker_count(workers: int | None) -> int:
    """By default, every core that this process may use."""
    if workers is not None:
        return whole("workers", workers, 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def seed_from(random_state: Any) -> int:
    """A 64-bit seed from anything that gensim takes, or from a NumPy `Generator`."""
    if isinstance(random_state, Integral):
        random_state = np.random.default_rng(whole("random_state", random_state, 0))
    source = random_state if isinstance(random_state, np.random.Generator) else get_random_state(random_state)
    return int.from_bytes(source.bytes(8), "little")


def note_unused(options: Mapping[str, Any], accepted: Set[str] = VARIATIONAL_OPTIONS) -> None:
    """Accept the arguments of gensim's online variational Bayes, and say that they do nothing here."""
    if unknown := sorted(options.keys() - accepted):
        raise TypeError(f"Unexpected keyword argument {unknown[0]!r}. See help(JointLdaModel) for the arguments.")
    if options:
        warnings.warn(
            f"{', '.join(options)}: no effect. JointLdaModel is trained by Gibbs sampling, not by online variational "
            "Bayes. Set sweeps to choose how long it trains, and workers for threads.",
            stacklevel=3,
        )


def find_language(language: str | None, languages: tuple[str, ...], holder: str = "model") -> str:
    """The holder's key for a language, however it is spelled. With one language, None means that one."""
    if language in languages:
        return str(language)
    if language is None:
        if len(languages) == 1:
            return languages[0]
        raise ValueError(f"Say which language: the {holder} has {', '.join(languages)}.")
    for known in languages:
        if isinstance(language, str) and language_code(known) == language_code(language):
            return known
    raise ValueError(f"The {holder} has no language {language!r}. It has {', '.join(languages) or 'none'}.")


def by_language(value: Mapping[str, Value] | Value | None, languages: tuple[str, ...], name: str) -> dict[str, Value]:
    """An argument that is given per language, or bare for a model of one language."""
    if value is None:
        return {}
    if not is_by_language(value):
        if len(languages) > 1:
            raise ValueError(
                f"The model has several languages, so give {name} per language: {{{languages[0]!r}: ...}}."
            )
        return {languages[0]: value}  # type: ignore[dict-item]
    assert isinstance(value, Mapping)
    keyed = {find_language(language, languages): part for language, part in value.items()}
    if len(keyed) < len(value):
        raise ValueError(f"{name} names a language twice: {', '.join(value)}.")
    return keyed


def is_by_language(value: Any) -> bool:
    """A `Dictionary` is a mapping too, but from ids."""
    return isinstance(value, Mapping) and isinstance(next(iter(value), None), str)
