"""Runs encoders of the BERT family in ONNX Runtime, straight from their published weights.

The matrix products are in 8-bit integers, which is several times as fast as PyTorch on a CPU. Each token is scaled on
its own and only texts of equal length share a batch, so a text's vector does not depend on the texts around it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from ..common.extras import require
from ..common.threads import on_threads

EXTRA = '"gensim-jointlda[encoder]"'  # zsh would take bare brackets for a pattern.
FILES = ["config.json", "*/config.json", "modules.json", "sentence_bert_config.json", "tokenizer.json"]
FILES += ["model.safetensors", "*_Dense/model.safetensors"]
FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
STEPS = ("Transformer", "Pooling", "Dense", "Normalize")
# Pieces in one batch: few enough for the activations to stay in the processor's cache.
BATCH_PIECES = 256
MOST_PIECES = 128
# Processors without VNNI add two products in 16 bits, which weights of 7 bits cannot overflow.
LARGEST_WEIGHT = 63

Weights = Mapping[str, np.ndarray]


def is_bert(folder: Path) -> bool:
    """Tell whether a model's folder holds a network that `Bert` can run."""
    config = _json(folder / "config.json")
    return (
        config.get("model_type") in FAMILY
        and (config.get("hidden_act"), config.get("position_embedding_type", "absolute")) == ("gelu", "absolute")
        and all((folder / name).is_file() for name in ("tokenizer.json", "model.safetensors"))
        and all(kind in STEPS for kind, _ in _steps(folder))
        and all(_is_plain_dense(path) for kind, path in _steps(folder) if kind == "Dense")
        and _pooling(folder) in ("mean", "cls")
    )


class Bert:
    """A transformer with the pooling and dense layers that sentence-transformers would give it."""

    def __init__(self, folder: Path) -> None:
        require("onnx", EXTRA)  # It also teaches numpy bfloat16, in which some weights come.
        load, config = require("safetensors.numpy", EXTRA).load_file, _json(folder / "config.json")
        weights = {_plain_name(name): own for name, own in load(folder / "model.safetensors").items()}
        self._pieces = weights["embeddings.word_embeddings.weight"]
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._positions = weights["embeddings.position_embeddings.weight"][first:].astype(np.float32)
        self._positions += weights["embeddings.token_type_embeddings.weight"][0].astype(np.float32)
        self._session, self._takes_first = _session(weights, config), _pooling(folder) == "cls"
        self._dense = [
            (load(path / "model.safetensors"), _json(path / "config.json")["activation_function"].endswith("Tanh"))
            for kind, path in _steps(folder)
            if kind == "Dense"
        ]
        self._tokenizer = require("tokenizers", EXTRA).Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(MOST_PIECES, len(self._positions)))
        self._lower = _json(folder / "sentence_bert_config.json").get("do_lower_case", False)
        self._unknown = {self._tokenizer.token_to_id(name) for name in ("<unk>", "[UNK]")}

    def can_read(self, words: Sequence[str]) -> np.ndarray:
        """Tell which words the tokenizer has pieces for."""
        return np.array([self._unknown.isdisjoint(pieces) for pieces in self._split(words)], bool)

    def encode(self, texts: Sequence[str], workers: int = 1) -> np.ndarray:
        """Return the (texts, dimensions) vectors of one or more texts."""
        pieces = self._split(texts)
        order, batches = np.argsort(list(map(len, pieces)), kind="stable"), []
        for length, equals in groupby((pieces[number] for number in order), len):
            table = np.array(list(equals))
            batches += np.array_split(table, min(len(table), 1 + len(table) * length // BATCH_PIECES))
        vectors = np.concatenate(list(on_threads(self._pooled, batches, workers)))[np.argsort(order)]
        for layer, squashes in self._dense:
            vectors = vectors @ layer["linear.weight"].T + layer.get("linear.bias", 0)
            vectors = np.tanh(vectors) if squashes else vectors
        return vectors

    def _split(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._tokenizer.encode(text.lower() if self._lower else text).ids for text in texts]

    def _pooled(self, pieces: np.ndarray) -> np.ndarray:
        embedded = self._pieces[pieces].astype(np.float32, copy=False) + self._positions[: pieces.shape[1]]
        states = self._session.run(None, {"embedded": embedded})[0]
        return states[:, 0] if self._takes_first else states.mean(axis=1)


class _Graph:
    """The nodes and constants of an ONNX graph. Each method takes and returns the names of values."""

    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self.onnx, self.weights, self.config = require("onnx", EXTRA), weights, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(self.onnx.helper.make_node(operator, names, [name := f"v{len(self.nodes)}"], **attributes))
        return name

    def constant(self, value: Any) -> str:
        self.constants.append(self.onnx.numpy_helper.from_array(np.asarray(value), name := f"c{len(self.constants)}"))
        return name

    def parameters(self, name: str) -> list[np.ndarray]:
        return [self.weights[f"{name}.{part}"].astype(np.float32) for part in ("weight", "bias")]

    def normalised(self, states: str, name: str) -> str:
        parameters, epsilon = self.parameters(f"{name}.LayerNorm"), self.config["layer_norm_eps"]
        return self.node("LayerNormalization", states, *parameters, epsilon=epsilon)

    def linear(self, states: str, *names: str) -> Iterator[str]:
        """Yield the outputs of dense layers that have the same input."""
        largest = self.node("ReduceMax", self.node("Abs", states), [-1])
        step, zero = np.float32(1 / 127), np.uint8(128)
        rounded = self.node("QuantizeLinear", self.node("Div", states, largest), step, zero)
        for weight, bias in map(self.parameters, names):
            scale = np.abs(weight).max(axis=1).clip(1e-12) / LARGEST_WEIGHT
            whole = np.rint(weight.T / scale).astype(np.int8)
            product = self.node("MatMulIntegerToFloat", rounded, whole, step, scale, zero, domain="com.microsoft")
            yield self.node("Add", self.node("Mul", product, largest), bias)

    def layer(self, states: str, name: str) -> str:
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]
        parts = self.linear(states, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        query, key, value = (
            self.node("Transpose", self.node("Reshape", part, [0, 0, heads, -1]), perm=order)
            for part, order in zip(parts, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
        )
        scores = self.node("Mul", self.node("MatMul", query, key), np.float32((width / heads) ** -0.5))
        attended = self.node("Transpose", self.node("MatMul", self.node("Softmax", scores), value), perm=[0, 2, 1, 3])
        states = self.added(states, self.node("Reshape", attended, [0, 0, width]), f"{name}.attention.output")
        inner = self.node("Gelu", *self.linear(states, f"{name}.intermediate.dense"), domain="com.microsoft")
        return self.added(states, inner, f"{name}.output")

    def added(self, states: str, inner: str, name: str) -> str:
        return self.normalised(self.node("Add", states, *self.linear(inner, f"{name}.dense")), name)


def _session(weights: Weights, config: Mapping[str, Any]) -> Any:
    graph, runtime = _Graph(weights, config), require("onnxruntime", EXTRA)
    states, helper = graph.normalised("embedded", "embeddings"), graph.onnx.helper
    for number in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{number}")
    shape = ["texts", "pieces", config["hidden_size"]]
    ends = [[helper.make_tensor_value_info(name, graph.onnx.TensorProto.FLOAT, shape)] for name in ("embedded", states)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", *ends, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    runtime.disable_telemetry_events()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # Threads take whole batches instead, and never wait for each other.
    return runtime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def _plain_name(name: str) -> str:
    """Name a weight as a bare model of today does. Models with a head add a prefix, and old ones say gamma and beta."""
    return name.removeprefix("bert.").removeprefix("roberta.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _steps(folder: Path) -> list[tuple[str, Path]]:
    return [(step["type"].rpartition(".")[2], folder / step["path"]) for step in _json(folder / "modules.json")]


def _pooling(folder: Path) -> str:
    """Return the way of pooling, in either spelling of sentence-transformers' settings. Its default is the mean."""
    config: Any = next((_json(path / "config.json") for kind, path in _steps(folder) if kind == "Pooling"), {})
    modes = [name.removeprefix("pooling_mode_") for name, is_on in config.items() if is_on and "_mode_" in name]
    mode = config.get("pooling_mode") or "+".join(modes) or "mean"
    return {"mean_tokens": "mean", "cls_token": "cls"}.get(str(mode), str(mode))


def _is_plain_dense(path: Path) -> bool:
    activation = _json(path / "config.json").get("activation_function", "")
    return (path / "model.safetensors").is_file() and activation.endswith(("Tanh", "Identity"))
