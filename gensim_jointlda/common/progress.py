"""Progress bars for long work."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 2


def progress_bar(
    items: Iterable[Any] | None, description: str, unit: str, total: int | None = None, show: bool | None = None
) -> tqdm:
    """A bar on standard error once the work has taken two seconds. `show=True` shows it at once, `False` never."""
    return tqdm(
        items,
        desc=description,
        unit=unit,
        total=total,
        disable=show is False,
        delay=0 if show else QUIET_SECONDS,
        mininterval=1,
        leave=False,
    )
