"""A model's coverage and topics as text for a terminal, and as JSON values."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import compress, zip_longest
from typing import TYPE_CHECKING, Any

from ..common.writing import printable

if TYPE_CHECKING:
    from ..models import JointLdaModel
    from ..topics.result import Result

WORDS = 8


def print_model(model: "JointLdaModel") -> None:
    """Print how much of each language the dictionary links, and the topics."""
    for language in model.languages:
        coverage, lengths = model.coverage[language], model.training_lengths(language)
        empty = f" ({(lengths == 0).sum():,} without a known word)" if not lengths.all() else ""
        linked = model.concepts is not None and len(model.languages) > 1
        size = str(coverage) if linked else f"{coverage.words:,} words and {coverage.tokens:,} tokens"
        print(f"{language}: {len(lengths):,} documents{empty}; {size}")
    print(*topic_lines(model.result, WORDS), sep="\n")


def topic_lines(result: "Result", words: int) -> Iterator[str]:
    """Yield a block for each topic, with a line for each language: its share of that language's text, and its words."""
    sizes, shares, has, agreement = (
        result.topic_sizes(),
        result.topic_shares(),
        result.topic_languages(),
        result.topic_agreement(),
    )
    languages, has_glosses = list(result.languages), False
    for topic, name in enumerate(result.topic_names):
        own = [language for language, present in zip(languages, has[topic], strict=True) if present]
        facts = [f"{sizes[topic]:.1%} of tokens"]
        facts += [f"only in {', '.join(own)}"] * (len(own) < len(languages))
        facts += [] if math.isnan(agreement[topic]) else [f"agreement {agreement[topic]:.2f}"]
        facts += [f"stability {result.stability[topic]:.2f}"] if result.stability else []
        yield f"\nTopic {topic}{f': {printable(name)}' if name else ''} ({'; '.join(facts)})"
        lines = _word_lines(result, topic, words)
        has_glosses |= len(lines) > len(own)
        share_of = {language: f"{share:5.1%}" for language, share in zip(languages, shares[topic], strict=True)}
        table = [
            [language, share_of.get(language, ""), *map(printable, lines.get(language, ()))]
            for language in dict.fromkeys([*languages, *lines])
        ]
        widths = [max(map(_width, column)) for column in zip_longest(*table, fillvalue="")]
        for line in table:
            cells = [cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=False)]
            yield "  " + "  ".join(cells[2 * (len(table) == 1) :]).rstrip()
    notes = ["A language's figure is the topic's share of its own text. Words before | translate each other."]
    notes = (
        notes * (len(languages) > 1)
        + ["Words in [] are glosses from the dictionary, not from the texts."] * has_glosses
    )
    yield from ["", *notes] if notes else ()


def _word_lines(result: "Result", topic: int, words: int) -> dict[str, list[str]]:
    """Put translations above each other, then the words that have none here, and glosses under the first language."""
    from ..topics.top_words import aligned_words

    rows = [row for row, _ in aligned_words(result, topic, words)]
    paired, lines = [row for row in rows if len(row) > 1], {}
    own = [language for language in result.languages if any(language in row for row in rows)]
    for language in own:
        alone = [row[language] for row in rows if list(row) == [language]]
        lines[language] = [
            *(row.get(language, "") for row in paired),
            *["|"] * (len(own) > 1 and len(rows) > len(paired)),
            *alone,
        ]
    for language in result.gloss_languages(topic):
        glosses = {word: f"[{gloss}]" for word, gloss in result.glosses(topic, language, words) if gloss}
        lines[language] = [glosses.get(word, "") for word in lines[own[0]]]
    return lines


def topic_records(result: "Result", words: int) -> list[dict[str, Any]]:
    """Describe each topic as JSON values."""
    from ..shaping import topic_titles
    from ..topics.top_words import top_concepts

    titles = topic_titles(result)
    sizes, shares, has, agreement = (
        result.topic_sizes(),
        result.topic_shares(),
        result.topic_languages(),
        result.topic_agreement(),
    )
    return [
        {
            "topic": topic,
            "name": name,
            "titles": {language: own[topic] for language, own in titles.items()},
            "stability": result.stability[topic] if result.stability else None,
            "size": float(sizes[topic]),
            "languages": list(compress(result.languages, has[topic])),
            "agreement": None if math.isnan(agreement[topic]) else float(agreement[topic]),
            "language_shares": dict(zip(result.languages, shares[topic].tolist(), strict=True)),
            "words": {
                language: [
                    {"word": word, "weight": weight} for word, weight in result.own_words(topic, language, words)
                ]
                for language in result.languages
            },
            "glosses": {
                language: [{"word": word, "gloss": gloss} for word, gloss in result.glosses(topic, language, words)]
                for language in result.gloss_languages(topic)
            },
            "concepts": [{"words": row, "weight": weight} for row, weight in top_concepts(result, topic, words)],
        }
        for topic, name in enumerate(result.topic_names)
    ]


def _width(text: str) -> int:
    spacing = (character for character in text if unicodedata.category(character) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)
