"""Multilingual topics from unaligned text and a bilingual dictionary, as a gensim plugin."""

from typing import TYPE_CHECKING

from .common.lazy import imported_on_use

if TYPE_CHECKING:
    from .concepts import ConceptMap
    from .engine.cluster.sources import Shards
    from .models import JointLdaModel
    from .study import Study

# Imported on first use, so that the command line and the spaCy component do not wait for gensim.
_HOMES = {"ConceptMap": ".concepts", "JointLdaModel": ".models", "Shards": ".engine.cluster.sources", "Study": ".study"}
__all__ = ["ConceptMap", "JointLdaModel", "Shards", "Study"]
__getattr__ = imported_on_use(__name__, _HOMES)
