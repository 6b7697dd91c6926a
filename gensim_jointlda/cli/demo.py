"""`jointlda demo`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..common.atomic import check_writable
from .report import print_model


def demo(
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the page.")] = Path("jointlda-demo.html"),
) -> None:
    """Find the topics of a small English and Spanish sample, and write a page for exploring them."""
    from ..models import JointLdaModel
    from ..text.sample import sample_concepts, sample_texts

    check_writable(out)
    texts = sample_texts()
    model = JointLdaModel.from_texts(texts, sample_concepts(), num_topics=6, random_state=0)
    print("A model-written sample: short texts on six themes, none of them a translation, and a small dictionary.")
    print_model(model)
    print("\n" + model.browse(out, texts, title="Six themes in English and Spanish").summary)
