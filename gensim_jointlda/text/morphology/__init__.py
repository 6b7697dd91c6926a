"""Candidate lemmas for word forms, among which the topic model chooses."""

from .analysis import Analyser, Analysis
from .conllu import read_conllu
from .hebrew import analyse_hebrew
from .hspell import Hspell
from .hunspell import Hunspell

__all__ = ["Analyser", "Analysis", "Hspell", "Hunspell", "analyse_hebrew", "read_conllu"]
