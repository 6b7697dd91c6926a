"""The options for reading documents."""

import functools
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from .options import Encoding, comma_separated, split_language, split_source

if TYPE_CHECKING:
    from ..models import JointLdaModel
    from ..text import Documents
    from ..topics.result import Result

CHECKED_DOCUMENTS = 100


def _column(holds: str) -> Any:
    return Option(metavar="[LANG=]NAME", help=f"The column or key of {holds}.")


@dataclass(frozen=True)
class Reading:
    """The options for reading documents."""

    text_column: Annotated[list[str] | None, _column("the text; repeat to join several. 1, 2, ... if no header")] = None
    tokens_column: Annotated[list[str] | None, _column("final tokens")] = None
    id_column: Annotated[list[str] | None, _column("ids")] = None
    title_column: Annotated[list[str] | None, _column("titles")] = None
    label_column: Annotated[list[str] | None, _column("labels")] = None
    pair_column: Annotated[list[str] | None, _column("what translations have in common")] = None
    date_column: Annotated[list[str] | None, _column("dates")] = None
    day_first: Annotated[bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")] = None
    language_column: Annotated[list[str] | None, _column("each document's language")] = None
    detect_language: Annotated[
        bool, Option("--detect-language", help="Tell each document's language in sources without LANG=.")
    ] = False
    language: Annotated[
        list[str] | None, Option(metavar="LANG", help="The languages to take from sources without LANG=; repeat it.")
    ] = None
    groups: Annotated[
        Literal["languages", "labels"] | None,
        Option(case_sensitive=False, help="What subfolders or sheets with names such as es and ar stand for."),
    ] = None
    encoding: Encoding = None

    def documents(self, source: str, dates: bool = False, others: Sequence[str] = ()) -> "Documents":
        """The documents of one `LANG=PATH` or `PATH`, in order, beside those of the sources `others`.

        Dates are read if wanted or if an option names them.
        """
        from ..text import read_documents

        language, path = split_source(source)
        options = {option.name: getattr(self, option.name) for option in fields(self)}
        for name, arguments in self._columns().items():
            names = [column for meant, column in arguments if meant in (None, language)]
            if len(names) > 1 and name != "text_column":
                raise ValueError(f"--{name.replace('_', '-')} is given twice for {source}. Give one column.")
            options[name] = names or None
        options["language"] = language or comma_separated(self.language)
        options["detect_language"] = self.detect_language and language is None
        for other_language, other_path in map(split_source, others):
            if other_path != path and (other_language == language or None in (language, other_language)):
                options["id_prefix"] = f"{path}{'/' if path.is_dir() else ':'}"
            elif other_path == path and other_language != language:  # As in de=corpus fr=corpus.
                options["groups"] = self.groups or "languages"
        return read_documents(path, dates=dates or self.date_column is not None, **options)

    def by_language(self, sources: Sequence[str], dates: bool = False) -> dict[str, "Documents"]:
        """Each language's documents, streamed. Several sources of one language follow each other."""
        from ..text import Documents

        streams: dict[str, list[Documents]] = {}
        for source, documents in zip(sources, self.each(sources, dates), strict=True):
            named = split_source(source)[0]
            for language, stream in ({named: documents} if named else documents.by_language()).items():
                streams.setdefault(language, []).append(stream)
        return {language: Documents(functools.partial(chain, *parts)) for language, parts in streams.items()}

    def each(self, sources: Sequence[str], dates: bool = False) -> list["Documents"]:
        """The documents of each source. A missing one is an error before any is read."""
        if (self.detect_language or self.language) and all(split_source(source)[0] for source in sources):
            raise ValueError("--language and --detect-language apply to sources given as PATH, not as LANG=PATH.")
        named = {None, *(split_source(source)[0] for source in sources)}
        if unused := [meant for own in self._columns().values() for meant, _ in own if meant not in named]:
            raise ValueError(f"A column is named for {unused[0]!r}, but no source is given as {unused[0]}=PATH.")
        return [self.documents(source, dates, sources) for source in sources]

    def _columns(self) -> dict[str, list[tuple[str | None, str]]]:
        given = {option.name: getattr(self, option.name) for option in fields(self) if option.name.endswith("_column")}
        return {name: list(map(split_language, arguments or ())) for name, arguments in given.items()}

    def in_languages_of(self, model: "JointLdaModel", sources: Sequence[str], dates: bool = False) -> dict[str, Any]:
        """`by_language`, where a model of one language needs no LANG=."""
        if len(model.languages) == 1 and not (self.language or self.detect_language):
            sources = [source if split_source(source)[0] else f"{model.languages[0]}={source}" for source in sources]
        return self.for_model(model.result, sources).by_language(sources, dates)

    def for_model(self, model: "Result", sources: Sequence[str]) -> "Reading":
        """These options, with detection choosing among the model's languages. Raises if the sources' are exchanged."""
        from ..text.mislabelling import watched

        saved = {code: part.preparation.function_words for code, part in model.languages.items() if part.preparation}
        for source, documents in zip(sources, self.each(sources), strict=True):
            if (language := split_source(source)[0]) in saved and len(saved) > 1:
                contents = (document.content for document in islice(documents, CHECKED_DOCUMENTS))
                deque(watched(contents, str(language), saved, lambda code: saved.get(code, ())), maxlen=0)
        choose = self.detect_language and not self.language and not all(split_source(s)[0] for s in sources)
        return replace(self, language=list(model.languages)) if choose else self
