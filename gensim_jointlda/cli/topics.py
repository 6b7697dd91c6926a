"""`jointlda topics`"""

import json
from typing import Annotated

from typer import Option

from .options import ModelPath, load_result
from .report import WORDS, topic_lines, topic_records


def topics(
    model: ModelPath,
    words: Annotated[int, Option(min=1, help="Words for each topic.")] = WORDS,
    as_json: Annotated[bool, Option("--json", help="Print a JSON array, with weights.")] = False,
) -> None:
    """Print a model's topics, with the languages side by side."""
    loaded = load_result(model)
    if as_json:
        print(json.dumps(topic_records(loaded, words), ensure_ascii=False))
    else:
        print("\n".join(topic_lines(loaded, words)).lstrip("\n"))
