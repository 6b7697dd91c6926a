"""Bounds how deeply the elements of a web page nest, since an HTML parser takes time in the square of that."""

import re
from collections import Counter
from collections.abc import Collection

FEW_TAGS = 1000  # However these nest, they take little time.
MOST_OPEN, MOST_OF_A_NAME = 2048, 256
# The parser repeats each of these that is left open in every later paragraph.
FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())  # noqa: SIM905
MOST_OF_A_FORMAT = 3
# These hold nothing, or end where the next one begins.
UNNESTED = frozenset("br dd dt hr img input li link meta option p td th tr".split())  # noqa: SIM905
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea|title)[\s>].*?(?:</\1|\Z)"
    r"""|<(/?)([a-z][^\s/>]*+)(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+>?""",
    re.DOTALL | re.IGNORECASE,
)


def flattened(markup: str, blocks: Collection[str]) -> str:
    """The page without the tags that lie too deep. Their text stays, and each of the `blocks` leaves a line break."""
    kept, dropped, depth = Counter[str](), Counter[str](), 0

    def rewritten(tag: re.Match[str]) -> str:
        nonlocal depth
        if not tag[3] or (name := tag[3].lower()) in UNNESTED:
            return tag[0]
        step = -1 if tag[2] else 1
        is_full = depth >= MOST_OPEN or kept[name] >= (MOST_OF_A_FORMAT if name in FORMATTING else MOST_OF_A_NAME)
        if dropped[name] if tag[2] else is_full:
            dropped[name] += step
            return "<br>" if name in blocks else ""
        if kept[name] + step >= 0:
            kept[name] += step
            depth += step
        return tag[0]

    return _TAG.sub(rewritten, markup) if markup.count("<") > FEW_TAGS else markup
