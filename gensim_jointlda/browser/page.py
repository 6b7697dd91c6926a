"""Builds the page: one HTML file that holds its style, its script and the model's data."""

import base64
import hashlib
import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from numbers import Real
from string import Template
from typing import Any

import numpy as np

from ..common.atomic import FilePath, atomic_open, check_writable
from ..shaping import STABLE, Branch, suggested_names, topic_tree
from ..shaping.hierarchy import MOST_CLUSTERED
from ..study import examples, words
from ..study.model_access import corpora_of
from ..topics.result import Result
from .census import Census, Section
from .holdings import pack_documents
from .names import fingerprint
from .packing import Data, pack, rounded
from .tables import language_name
from .topic_map import topic_distances, topic_map
from .words import Vocabulary, pack_glosses, pack_links

# They share one scope, and each uses only those before it while it loads.
SCRIPTS = (
    *("arrays", "data", "groups", "shares", "contrast", "words", "finding"),  # What the page knows.
    *("address", "place", "dom", "downloads", "edits", "titles", "filter", "charts", "map"),  # The views' parts.
    *("overview", "tree", "topic", "compare", "documents", "document", "word", "search", "names", "main"),
)
# Topics of translated texts agree at about 0.8, and shared ones of independent texts at 0.5 to 0.7.
WEAK_AGREEMENT = 0.5
# The script follows these modules' methods, and takes their constants from here.
STUDY_CONSTANTS = {
    "examples": {"caution": examples.CAUTION, "nearDuplicate": examples.NEAR_DUPLICATE},
    "contrast": {
        "fewestTokens": words.FEWEST_TOKENS,
        "negligibleTokens": words.NEGLIGIBLE_TOKENS,
        "allocationSteps": words.ALLOCATION_STEPS,
        "wellMeasured": words.WELL_MEASURED,
        "habitError": words.HABIT_ERROR,
        "sureSupport": words.SURE_SUPPORT,
        "linkError": words.LINK_ERROR,
    },
}


@dataclass
class Page:
    """What `browse` returns: the page as `html`, and the `path` where it was last saved, if it was."""

    html: str = field(repr=False)
    holdings: list[str]
    path: FilePath | None = None

    @property
    def summary(self) -> str:
        """Where the page is, and which documents it holds and leaves out."""
        written = [f"Wrote {self.path} ({len(self.html.encode()) / 1e6:.1f} MB)."] if self.path else []
        return "\n".join([*written, *self.holdings])

    def save(self, path: FilePath) -> None:
        """Write the page, atomically."""
        with atomic_open(path) as stream:
            stream.write(self.html.encode())
        self.path = path

    def _repr_html_(self) -> str:
        """A page that has its own file does not also swell the notebook."""
        if self.path:
            return f"<pre>{html.escape(self.summary)}</pre>"
        return (
            '<iframe title="Topics" sandbox="allow-scripts allow-downloads allow-forms" '
            f'style="width:100%;height:820px;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )


def build_page(
    result: Result,
    path: FilePath | None,
    documents: Mapping[str, Iterable[Any]] | Iterable[Any] | None,
    title: str,
    megabytes: float,
) -> Page:
    """See `JointLdaModel.browse`."""
    if isinstance(path, Mapping | list):
        raise ValueError("The first argument is the file to write. Give the documents second, or as documents=.")
    if not isinstance(megabytes, Real) or not megabytes >= 0:
        raise ValueError(f"megabytes must be a number from 0 up, not {megabytes!r}.")
    if not result.topic_token_counts().any():
        raise ValueError("The model has not been trained, so it has no topics to show. Give it a corpus first.")
    if path is not None:
        check_writable(path)
    census = Census(result, {} if documents is None else corpora_of(result, documents))
    vocabularies = [Vocabulary(result, language) for language in result.languages]
    held, holdings = pack_documents(result, census, vocabularies, megabytes * 1e6)
    script = "\n".join(_asset(f"{name}.js") for name in SCRIPTS)
    # A file's name can hold half of a surrogate pair.
    text = Template(_asset("page.html")).substitute(
        title=html.escape(title.encode(errors="replace").decode()),
        style=_asset("style.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        model=pack(_model(result, census, vocabularies)),
        holdings=held,
    )
    page = Page(text, holdings)
    if path is not None:
        page.save(path)
    return page


def _model(result: Result, census: Census, vocabularies: Sequence[Vocabulary]) -> Data:
    tables = [vocabulary.table[vocabulary.held].T for vocabulary in vocabularies]
    distances = topic_distances(tables, result.topic_shares() * result.topic_languages())
    return STUDY_CONSTANTS | {
        "fingerprint": fingerprint(result),
        "names": [name or "" for name in result.topic_names],
        "suggestedNames": _suggested_names(result),
        "sizes": result.topic_sizes(),
        "map": topic_map(distances, result.topic_sizes()),
        "agreement": rounded(result.topic_agreement()),
        "weakAgreement": WEAK_AGREEMENT,
        "stability": rounded(np.array(result.stability)) or None,
        "weakStability": STABLE,
        "tree": _tree(result),
        "census": census.pack(),
        "languages": [_language(result, *parts) for parts in zip(census.sections, vocabularies, strict=True)],
        "links": pack_links(result, vocabularies),
    }


def _suggested_names(result: Result) -> list[str]:
    """Name each topic in the first language that has it."""
    names = list(suggested_names(result).values())
    return [names[language][topic] for topic, language in enumerate(result.topic_languages().argmax(axis=1))]


def _tree(result: Result) -> list[Data | int]:
    """Return the top branches. Each is a topic's number, or has a title and children."""
    has, languages = result.topic_languages(), list(result.languages)

    def packed(branch: Branch) -> Data | int:
        if len(branch.topics) == 1:
            return branch.topics[0]
        language = languages[has[list(branch.topics)].sum(axis=0).argmax()]
        return {"title": branch.titles[language], "children": list(map(packed, branch.children))}

    if result.num_topics > MOST_CLUSTERED:
        return list(range(result.num_topics))
    return list(map(packed, topic_tree(result).root.children))


def _language(result: Result, section: Section, vocabulary: Vocabulary) -> Data:
    coverage = vocabulary.part.coverage
    return vocabulary.pack() | {
        "code": section.language,
        "name": language_name(section.language),
        "first": section.first,
        "total": len(section),
        "tokens": coverage.tokens,
        "linked": coverage.linked_tokens / max(coverage.tokens, 1),
        "coherence": section.source and section.source.coherence(),
        "glosses": pack_glosses(result, vocabulary),
    }


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")
