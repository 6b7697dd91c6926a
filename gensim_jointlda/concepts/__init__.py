"""Concept maps: the dictionaries that tie languages together, their file formats, and ways to induce one."""

from .alignment import translation_probabilities
from .concept_map import ConceptMap, Resolved, read_dictionaries
from .coverage import Coverage, dictionary_coverage, linked_words
from .tables import Pairs
from .words import fold

__all__ = [
    "ConceptMap",
    "Coverage",
    "Pairs",
    "Resolved",
    "dictionary_coverage",
    "fold",
    "linked_words",
    "read_dictionaries",
    "translation_probabilities",
]
