"""Finds an encoder by its name on the Hugging Face hub, or in a folder, and loads it."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..common.extras import require
from .bert import EXTRA, FILES, Bert, is_bert
from .cache import VectorCache

RECOMMENDED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# This is part of the cache's key. Raise it when a change to the code changes the vectors.
VERSION = 1


class Network:
    """Turns texts into vectors, with a `cache` of its own. This one calls a function."""

    def __init__(self, function: Callable[[list[str]], Any]) -> None:
        self._function, self.cache = function, VectorCache(None)

    def encode(self, texts: list[str], workers: int) -> Any:
        """Return a vector for each text."""
        return self._function(texts)

    def can_read(self, words: Sequence[str]) -> np.ndarray:
        """Tell which words are in a script that it has."""
        return np.ones(len(words), bool)


class _BertNetwork(Network):
    def __init__(self, folder: Path, identity: str) -> None:
        self._folder, self.cache = folder, VectorCache(identity)

    @cached_property
    def _bert(self) -> Bert:
        try:
            return Bert(self._folder)
        except (ImportError, MemoryError):
            raise
        except Exception as error:  # The libraries that read the files raise plain exceptions.
            raise ValueError(
                f"The encoder in {self._folder} cannot be read ({error!r}). Delete it and download it again."
            ) from error

    def encode(self, texts: list[str], workers: int) -> np.ndarray:
        return self._bert.encode(texts, workers)

    def can_read(self, words: Sequence[str]) -> np.ndarray:
        return self._bert.can_read(words)


def network_named(name: str, may_download: bool) -> Network:
    """Return the network in a folder, or else the hub's, which is downloaded only if this machine lacks it."""
    folder = Path(name) if Path(name).is_dir() else _hub_folder(name, may_download)
    if not any((folder / file).is_file() for file in ("config.json", "modules.json")):
        raise ValueError(
            f"{name} is not an encoder: it has no config.json. Give the folder that sentence-transformers saved, or a "
            f"name such as {RECOMMENDED}."
        )
    files = sorted(path for pattern in FILES for path in folder.glob(pattern))
    stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return _loaded(name, folder, may_download, repr((VERSION, stamps)))


@lru_cache(maxsize=1)
def _loaded(name: str, folder: Path, may_download: bool, identity: str) -> Network:
    if is_bert(folder):
        return _BertNetwork(folder, identity)
    library = require("sentence_transformers", "sentence-transformers")
    model = library.SentenceTransformer(name, local_files_only=not may_download)
    network = Network(lambda texts: model.encode(texts, show_progress_bar=False))
    network.cache = VectorCache(identity)
    return network


def _hub_folder(name: str, may_download: bool) -> Path:
    hub = require("huggingface_hub", EXTRA)
    try:
        paths = [hub.try_to_load_from_cache(name, file) for file in ("config.json", "tokenizer.json", FILES[-2])]
        if isinstance(paths[0], str) and (not may_download or all(isinstance(path, str) for path in paths)):
            return Path(paths[0]).parent
        if may_download:
            return Path(hub.snapshot_download(name, allow_patterns=FILES))
    except Exception as error:  # The hub's errors depend on its HTTP library.
        raise OSError(
            f"The encoder {name!r} is not a folder, and could not be had from the Hugging Face hub "
            f"({str(error).strip().splitlines()[0]}). Check the name, which looks like {RECOMMENDED}, and the "
            "connection."
        ) from error
    raise OSError(f"The encoder {name!r} is not on this machine.")
