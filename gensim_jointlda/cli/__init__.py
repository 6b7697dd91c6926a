"""The `jointlda` command. Its modules import gensim and spaCy only when a command needs them."""

import atexit
import gc
import io
import sys
import warnings
from typing import Any

import typer

from . import apply, browse, compare, demo, dictionary, evaluate, infer, match, shape, study, topics, train
from .progress import with_progress_option
from .terminal import printable_output

app = typer.Typer(
    help="Topics that read in every language, from untranslated documents and a bilingual dictionary.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    train.train,
    topics.topics,
    infer.infer,
    study.study,
    match.match,
    browse.browse,
    browse.name,
    apply.apply,
    dictionary.dictionary,
    evaluate.evaluate,
    compare.compare,
    shape.stability,
    shape.reshape,
    shape.split,
    shape.tree,
):
    app.command()(with_progress_option(command))


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input, a bad file or a missing package ends it with one line and exit code 1."""
    atexit.register(gc.freeze)  # A last search for reference cycles would take a tenth of a small command's time.
    gc.set_threshold(50_000)  # At Python's 700, searches through the caches of words take an eighth of `infer`.
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected output is UTF-8 on Windows too.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with printable_output(), warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="jointlda")
        except (ValueError, OSError, ImportError, MemoryError) as error:
            print(f"Error: {str(error) or type(error).__name__}", file=sys.stderr)
            sys.exit(1)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Warning: {message}", file=sys.stderr)
