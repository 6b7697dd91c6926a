"""Optional packages, imported when they are first needed."""

from importlib import import_module
from types import ModuleType


def require(module: str, package: str) -> ModuleType:
    """Import `module`, or raise an ImportError that says how to install `package`."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(f"This needs the optional package {package}. Install it: pip install {package}") from error
