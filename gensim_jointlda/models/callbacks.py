"""Drives gensim's metric callbacks during training."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gensim.models.callbacks import Callback

from ..engine.schedule import Schedule
from .fit import Fit

if TYPE_CHECKING:
    from .joint import JointLdaModel

EPOCH_SWEEPS = 10


class Epochs:
    """Shows the model its fit so far and runs its callbacks, every ten sweeps and after the last.

    A run of fewer than a hundred sweeps has shorter epochs.
    """

    def __init__(self, model: "JointLdaModel", sweeps: int | None) -> None:
        self.model, self.epoch = model, 0
        self.length = EPOCH_SWEEPS if sweeps is None else min(EPOCH_SWEEPS, max(1, sweeps // 10))
        self.metrics: dict[str, list[Any]] = {}
        self.callbacks: dict[str, Callback] = {}
        by_language = model.callbacks if isinstance(model.callbacks, Mapping) else {None: model.callbacks}
        for language, metrics in by_language.items():
            if metrics:
                if not isinstance(metrics, Sequence) or not all(hasattr(metric, "get_value") for metric in metrics):
                    raise ValueError("callbacks takes a list of gensim's metrics, such as [PerplexityMetric(corpus)].")
                callback = self.callbacks[f"{language}: " if language else ""] = Callback(metrics)
                callback.set_model(model.view(language) if language else model)

    def after_sweep(self, schedule: Schedule, fit_so_far: Callable[[], Fit]) -> None:
        if self.callbacks and (schedule.done % self.length == 0 or schedule.finished):
            self.model._fit = fit_so_far()
            for prefix, callback in self.callbacks.items():
                values: dict[str, Any] = callback.on_epoch_end(self.epoch)
                for name, value in values.items():
                    self.metrics.setdefault(prefix + name, []).append(value)
            self.epoch += 1
