"""Measure a trained model, compare numbers of topics, and test topics on readers."""

from .assessment import evaluate
from .comparison import Comparison, compare_num_topics
from .intruders import Question, export_intruder_questions, intruder_questions, score_intruder_answers
from .report import Report

__all__ = [
    "Comparison",
    "Question",
    "Report",
    "compare_num_topics",
    "evaluate",
    "export_intruder_questions",
    "intruder_questions",
    "score_intruder_answers",
]
