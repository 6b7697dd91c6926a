"""Finds documents' counterparts in other languages, and builds comparable corpora."""

from ..similarity.explanation import Explanation, Match, Pair, SharedTopic, WordPair
from ..similarity.writing import write_matches, write_pairs
from .index import CrossLanguageIndex, IndexView
from .paper import HeadlineTopicMatcher

__all__ = [
    "CrossLanguageIndex",
    "Explanation",
    "HeadlineTopicMatcher",
    "IndexView",
    "Match",
    "Pair",
    "SharedTopic",
    "WordPair",
    "write_matches",
    "write_pairs",
]
