"""A model's coverage and topics as text for a terminal, and as JSON values."""

import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..models import JointLdaModel

WORDS = 8


def print_model(model: "JointLdaModel") -> None:
    """What training reports: how much of each language the dictionary links, and the topics."""
    for language in model.languages:
        coverage, lengths = model.coverage[language], model.training_lengths(language)
        empty = f" ({(lengths == 0).sum():,} without a known word)" if not lengths.all() else ""
        linked = model.concepts is not None and len(model.languages) > 1
        size = str(coverage) if linked else f"{coverage.words:,} words and {coverage.tokens:,} tokens"
        print(f"{language}: {len(lengths):,} documents{empty}; {size}")
    print(*topic_lines(model, WORDS), sep="\n")


def topic_lines(model: "JointLdaModel", words: int) -> Iterator[str]:
    """A block for each topic, with a line for each language and translations above each other."""
    sizes, shares = model.topic_sizes(), model.topic_language_shares()
    for topic, name in enumerate(model.topic_names):
        rows = [row for row, _ in model.show_concepts(topic, words)]
        table = [
            [language, f"{share:4.0%}", *(_printable(row.get(language, "-")) for row in rows)]
            for language, share in zip(model.languages, shares[topic], strict=True)
        ]
        widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
        yield f"\nTopic {topic}{f': {_printable(name)}' if name else ''} ({sizes[topic]:.1%} of tokens)"
        for line in table:
            cells = [cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
            yield "  " + "  ".join(cells if len(table) > 1 else cells[2:]).rstrip()


def topic_records(model: "JointLdaModel", words: int) -> list[dict[str, Any]]:
    sizes, shares = model.topic_sizes(), model.topic_language_shares()
    views = {language: model.view(language) for language in model.languages}
    return [
        {
            "topic": topic,
            "name": name,
            "size": float(sizes[topic]),
            "language_shares": dict(zip(model.languages, shares[topic].tolist(), strict=True)),
            "words": {
                language: [{"word": word, "weight": float(weight)} for word, weight in view.show_topic(topic, words)]
                for language, view in views.items()
            },
            "concepts": [{"words": row, "weight": weight} for row, weight in model.show_concepts(topic, words)],
        }
        for topic, name in enumerate(model.topic_names)
    ]


def _printable(text: str) -> str:
    """Documents must not send control sequences to a terminal."""
    return "".join("\ufffd" if unicodedata.category(character) == "Cc" else character for character in text)


def _width(text: str) -> int:
    spacing = (character for character in text if unicodedata.category(character) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)
