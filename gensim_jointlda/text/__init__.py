"""From files to documents, and from raw text to the tokens that a model counts."""

from typing import TYPE_CHECKING

from ..common.lazy import imported_on_use
from .documents import Document, Documents
from .preparation import Preparation
from .reader import read_documents

if TYPE_CHECKING:
    from .corpora import Prepared, prepare_corpora

__all__ = ["Document", "Documents", "Preparation", "Prepared", "prepare_corpora", "read_documents"]
# A trained model does not need what learns from a corpus.
__getattr__ = imported_on_use(__name__, {"Prepared": ".corpora", "prepare_corpora": ".corpora"})
