"""The gensim classes."""

from .joint import JointLdaModel
from .view import LanguageView

__all__ = ["JointLdaModel", "LanguageView"]
