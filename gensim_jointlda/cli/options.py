"""What several commands share: groups of options, the model argument, and `LANG=PATH` sources."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..common.atomic import check_writable
from ..common.folders import files_in
from ..common.languages import language_code

if TYPE_CHECKING:
    from ..models import JointLdaModel
    from ..topics.result import Result

SOURCES_HELP = "Documents: a folder or a file. Without LANG=, the source must name each document's language."
ModelPath = Annotated[Path, Argument(metavar="MODEL", help="A model that `jointlda train` saved.")]
Sources = Annotated[list[str], Argument(metavar="LANG=PATH...", help=SOURCES_HELP)]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding of files that are not Unicode, such as cp1254.")
]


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


def whole_numbers(option: str, *values: str) -> list[int]:
    """Read lists such as 10,20,50."""
    items = comma_separated(value.replace(" ", ",") for value in values)
    if not all(map(str.isdecimal, items)):
        raise ValueError(f"{option} takes whole numbers, as in 10,20,50, not {','.join(values)!r}.")
    return list(map(int, items))


def check_output(out: Path, inputs: Iterable[str | Path]) -> None:
    """Raise before long work if `out` cannot be written, or is an input (with or without `LANG=`) or in one."""
    check_writable(out)
    if out.is_file() and any(path.exists() and out.samefile(path) for path in _paths(inputs)):
        raise ValueError(
            f"{out} is also an input, or lies in a folder of inputs, and would be overwritten. Choose another name."
        )


def _paths(inputs: Iterable[str | Path]) -> Iterator[Path]:
    for given in map(str, inputs):
        for path in {Path(given).expanduser(), Path(given.partition("=")[2] or given).expanduser()}:
            yield from (path / name for name in files_in(path)) if path.is_dir() else [path]


def load_model(path: Path, mapped: bool = True) -> "JointLdaModel":
    from ..models import JointLdaModel

    loaded = JointLdaModel.load(_existing(path), mmap="r" if mapped else None)
    return loaded if isinstance(loaded, JointLdaModel) else loaded.model  # A view saves its whole model.


def load_result(path: Path) -> "Result":
    """What a saved model knows, for the commands that need not wait for gensim."""
    from ..topics import storage

    return storage.load_result(_existing(path))


def _existing(model: Path) -> Path:
    if not model.exists():
        raise FileNotFoundError(f"There is no model {model}. The first argument is a file that `jointlda train` saved.")
    return model
