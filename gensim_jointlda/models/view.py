"""A model, read in one of its languages."""

from typing import TYPE_CHECKING, Any

from ..common.atomic import FilePath
from ..engine.bags import Corpus
from .fit import Fit, LanguageFit
from .lda_api import INFERENCE_OPTIONS, LdaMethods

if TYPE_CHECKING:
    from .joint import JointLdaModel


class LanguageView(LdaMethods):
    """An `LdaModel` in one language, from `JointLdaModel.view`. Topic numbers are those of every other view.

    It copies nothing, and follows its `model` through updates.
    """

    def __init__(self, model: "JointLdaModel", language: str) -> None:
        self.model, self.language = model, language
        for name in (*INFERENCE_OPTIONS, "workers", "dtype"):
            setattr(self, name, getattr(model, name))

    def __str__(self) -> str:
        return f"LanguageView<language={self.language}, num_terms={self.num_terms}, num_topics={self.num_topics}>"

    @property
    def _fit(self) -> Fit:  # type: ignore[override]
        return self.model._fit

    @property
    def _part(self) -> LanguageFit:
        return self._fit.languages[self.language]

    @property
    def topic_labels(self) -> list[Any]:
        """Each topic's label, or None."""
        return self.model.topic_labels

    @property
    def topic_names(self) -> list[str | None]:
        """Each topic's name, or None."""
        return self.model.topic_names

    def update(self, corpus: Corpus, **options: Any) -> None:
        """Add documents in this language to the whole model. See `JointLdaModel.update`."""
        for name in options.keys() & {"id2word", "labels", "links"}:
            options[name] = None if options[name] is None else {self.language: options[name]}
        self.model.update({self.language: corpus}, **options)

    def save(self, fname: FilePath, *args: Any, **options: Any) -> None:
        """Save the whole model. Loading the file gives this view again."""
        self.model._save(fname, self, *args, **options)

    @classmethod
    def load(cls, fname: FilePath, mmap: Any = None) -> Any:
        """See `JointLdaModel.load`."""
        from .joint import JointLdaModel

        return JointLdaModel.load(fname, mmap)
