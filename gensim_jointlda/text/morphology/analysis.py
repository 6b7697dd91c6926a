"""What an analyser says about a word form."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple


class Analysis(NamedTuple):
    """One reading of a word form.

    `weight` counts against the form's other readings, and `pos` is a Universal Dependencies tag or empty. For
    compounds, `opens` and `closes` say whether a noun in this form can be the first word of one, and the second.
    """

    lemma: str
    weight: float = 1.0
    pos: str = ""
    opens: bool = True
    closes: bool = True


Analyser = Callable[[str], str | Analysis | Iterable[str | Analysis] | Mapping[str, float] | None]


def as_analyses(form: str, answer: Any) -> list[Analysis]:
    """Any answer that an `Analyser` may give for `form`, checked."""
    if isinstance(answer, Mapping):
        answer = [Analysis(*item) for item in answer.items()]
    elif isinstance(answer, Analysis | str) or not isinstance(answer, Iterable):
        answer = [] if answer is None else [answer]
    analyses = [Analysis(item) if isinstance(item, str) else item for item in answer]
    for item in analyses:
        if not (
            isinstance(item, Analysis)
            and isinstance(item.lemma, str)
            and isinstance(item.pos, str)
            and isinstance(item.weight, float | Real)
            and 0 <= item.weight < math.inf
        ):
            raise ValueError(
                f"The analyser gave {item!r:.80} for {form!r}. It must return a lemma, a list of lemmas or of Analysis "
                "objects, {lemma: weight} with weights from 0 up, or None."
            )
    return [item for item in analyses if item.lemma and item.weight]
