"""Finds documents' counterparts in other languages, and builds comparable corpora."""

from .index import CrossLanguageIndex
from .paper import HeadlineTopicMatcher
from .results import Explanation, Match, Pair, SharedTopic, WordPair, write_matches, write_pairs
from .view import IndexView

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
