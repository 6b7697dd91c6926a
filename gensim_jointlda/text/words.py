"""How a text is held between splitting and filtering: one string per written form.

A plain `str` is a token. The subclasses below stay in the list, so that phrases can match across them and offsets can
be recovered, and are filtered out at the end.
"""

from typing import NamedTuple


class Stop(str):
    """A word that says nothing about a topic. It can stand inside a phrase: `bank of england`."""

    __slots__ = ()


class Unchosen(str):
    """A word whose part of speech is not kept. It can be any part of a phrase."""

    __slots__ = ()


BOUNDARY = Stop("")  # A sign that no phrase crosses.
CONTINUED = Stop("")  # A form that has become part of the token before it.


class Tagged(NamedTuple):
    """A piece of text with what a tagger says of it; empty where it says nothing."""

    text: str
    lemma: str
    pos: str


Piece = str | Tagged
Parts = dict[str, tuple[str, ...]]


def text_of(piece: Piece) -> str:
    return piece if isinstance(piece, str) else piece.text


def merge(words: list[str], start: int, end: int, token: str, parts: Parts | None = None) -> None:
    """Make `words[start:end]` one token without moving the others, and note in `parts` what it was made of."""
    if parts is not None and token not in parts:
        parts[token] = tuple(words[start:end])
    words[start:end] = [token] + [CONTINUED] * (end - start - 1)
