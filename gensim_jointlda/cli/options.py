"""What several commands share: the model argument, `LANG=PATH` sources and the options for reading them."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..common.atomic import check_writable
from ..common.languages import language_code

if TYPE_CHECKING:
    from ..models import JointLdaModel
    from ..text import Documents

SOURCES_HELP = "Documents: a folder or a file. Without LANG=, the source must name each document's language."
ModelPath = Annotated[Path, Argument(metavar="MODEL", help="A model that `jointlda train` saved.")]
Sources = Annotated[list[str], Argument(metavar="LANG=PATH...", help=SOURCES_HELP)]


def option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options, such as `reading: Reading`, as one parameter."""
    own = inspect.signature(command).parameters
    groups = {name: own[name].annotation for name in own if is_dataclass(own[name].annotation)}

    @functools.wraps(command)
    def run(**options: Any) -> None:
        made = {name: group(**{f.name: options.pop(f.name) for f in fields(group)}) for name, group in groups.items()}
        command(**options, **made)

    parameters = [parameter for name, parameter in own.items() if name not in groups]
    parameters += [parameter for group in groups.values() for parameter in inspect.signature(group).parameters.values()]
    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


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

    def documents(self, source: str, dates: bool = False) -> "Documents":
        """The documents of one `LANG=PATH` or `PATH`, in order. Dates are read if wanted or if an option names them."""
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
        return [self.documents(source, dates) for source in sources]

    def _columns(self) -> dict[str, list[tuple[str | None, str]]]:
        given = {option.name: getattr(self, option.name) for option in fields(self) if option.name.endswith("_column")}
        return {name: list(map(split_language, arguments or ())) for name, arguments in given.items()}

    def for_model(self, model: "JointLdaModel", sources: Sequence[str]) -> "Reading":
        """These options, with detection choosing among the model's languages."""
        choose = self.detect_language and not self.language and not all(split_source(s)[0] for s in sources)
        return replace(self, language=list(model.languages)) if choose else self


def split_language(argument: str) -> tuple[str | None, str]:
    """`LANG=VALUE` as the language's code and the value. A bare value has no language."""
    named = re.fullmatch(r"([^\W\d][\w -]*)=(.*)", argument, re.DOTALL)
    return (language_code(named[1]), named[2]) if named else (None, argument)


def split_source(source: str) -> tuple[str | None, Path]:
    language, path = (None, source) if Path(source).exists() else split_language(source)
    if not path:
        raise ValueError(f"{source!r} names no file. Write it without spaces, as in en=documents.csv.")
    return language, Path(path).expanduser()


def comma_separated(values: Iterable[str] | None) -> list[str]:
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]


def check_output(out: Path, inputs: Iterable[str | Path]) -> None:
    """Raise before long work if `out` cannot be written, or is one of the inputs, with or without `LANG=`."""
    check_writable(out)
    if out.is_file() and any(path.exists() and out.samefile(path) for path in _paths(inputs)):
        raise ValueError(f"{out} is also an input, and would be overwritten. Choose another name for the output.")


def _paths(inputs: Iterable[str | Path]) -> Iterator[Path]:
    for given in map(str, inputs):
        yield from (Path(given), Path(given.partition("=")[2] or given).expanduser())


def load_model(path: Path) -> "JointLdaModel":
    from ..models import JointLdaModel

    loaded = JointLdaModel.load(path, mmap="r")
    return loaded if isinstance(loaded, JointLdaModel) else loaded.model  # A view saves its whole model.
