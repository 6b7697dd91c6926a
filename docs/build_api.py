"""Writes api.md from the docstrings: `python docs/build_api.py`."""

import inspect
import re
from importlib import import_module
from pathlib import Path

MODULES = ["", ".models", ".models.baselines", ".text", ".concepts", ".matching", ".evaluation", ".measures"]


def signature(function) -> str:
    """Without types, which would drown the names."""
    parameters = [
        p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values() if p.name != "self"
    ]
    return re.sub(r"<class '([\w.]+)'>|<function (\w+)[^>]*>", r"\1\2", str(inspect.Signature(parameters)))


def markdown(docstring: str) -> str:
    """NumPy's parameter lists become bullets, and its examples code."""
    text, _, examples = re.sub(r"\nExamples\n-+\n", "\n", inspect.cleandoc(docstring)).partition("\n>>> ")
    text = re.sub(r"\n\w+\n-{3,}\n", "\n", text)
    text = re.sub(
        r"^(\*{0,2}\w+(?:, \w+)*)\n((?: {4}.*\n?)+)",
        lambda m: f"- `{m[1]}`: {' '.join(m[2].split())}\n",
        text,
        flags=re.M,
    )
    return text.strip() + (f"\n\n```pycon\n>>> {examples}\n```" if examples else "")


def members(cls: type):
    """The documented public methods and properties that this package defines."""
    for name in sorted(dir(cls)):
        owner = next(base for base in cls.__mro__ if name in vars(base))
        member = getattr(cls, name)
        described = isinstance(member, property) or getattr(member, "__name__", None) == name
        if not name.startswith("_") and owner.__module__.startswith("gensim_jointlda") and described and member.__doc__:
            yield name, owner, member


def reference() -> str:
    parts, seen = ["# API reference", "Built from the docstrings by `python docs/build_api.py`."], set()
    for module in (import_module("gensim_jointlda" + name) for name in MODULES):
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        parts.append(f"## `{module.__name__}`")
        for name in getattr(module, "__all__", own):
            item = getattr(module, name)
            if name.startswith("_") or not callable(item) or item in seen:
                continue
            seen.add(item)
            is_error = inspect.isclass(item) and issubclass(item, Exception)
            parts += [f"### {name}", "" if is_error else f"`{name}{signature(item)}`", markdown(item.__doc__ or "")]
            for member_name, owner, member in members(item) if inspect.isclass(item) else ():
                if (owner, member_name) not in seen:
                    seen.add((owner, member_name))
                    call = "" if isinstance(member, property) else signature(member)
                    parts += [f"**`{name}.{member_name}{call}`**", markdown(member.__doc__)]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(reference(), encoding="utf-8")
