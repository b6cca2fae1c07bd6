"""A tiny random GPT-2, and its plain twin in 64-bit NumPy."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Weights = dict[str, Array]
WIDTH, HEADS, LAYERS, POSITIONS = 32, 4, 2, 320
END_OF_TEXT = "<|endoftext|>"


def random_weights() -> Weights:
    shapes: dict[str, tuple[int, ...]] = {"wte.weight": (257, WIDTH), "wpe.weight": (POSITIONS, WIDTH)}
    parts = {
        "ln_1": (1,),
        "ln_2": (1,),
        "attn.c_attn": (1, 3),
        "attn.c_proj": (1, 1),
        "mlp.c_fc": (1, 4),
        "mlp.c_proj": (4, 1),
    }
    layers = {f"h.{block}.{part}": widths for block in range(LAYERS) for part, widths in parts.items()}
    for name, widths in (layers | {"ln_f": (1,)}).items():
        shapes[f"{name}.weight"] = tuple(WIDTH * count for count in widths)
        shapes[f"{name}.bias"] = (WIDTH * widths[-1],)
    random = np.random.default_rng(1)
    centres = {name: float("ln_" in name and name.endswith("weight")) for name in shapes}
    return {name: random.normal(centres[name], 0.2, shape).astype("f4").astype("f8") for name, shape in shapes.items()}


def save_model(folder: Path, weights: Weights, prefix: str = "") -> Path:
    folder.mkdir()
    config = {"model_type": "gpt2", "vocab_size": 257, "n_embd": WIDTH, "n_head": HEADS, "n_layer": LAYERS}
    (folder / "config.json").write_text(json.dumps(config | {"n_positions": POSITIONS}))
    # One token a byte, under the letters by which GPT-2's tokenizer knows the bytes.
    hidden = [byte for byte in range(256) if byte < 33 or 126 < byte < 161 or byte == 173]
    vocabulary = {chr(256 + hidden.index(byte) if byte in hidden else byte): byte for byte in range(256)}
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    tokenizer = {
        "added_tokens": [{"id": 256, "content": END_OF_TEXT, "special": True, **flags}],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    header, data = {}, b""
    for name, values in weights.items():
        offsets = [len(data), len(data) + 4 * values.size]
        header[prefix + name] = {"dtype": "F32", "shape": values.shape, "data_offsets": offsets}
        data += values.astype("<f4").tobytes()
    text = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)
    return folder


def load(file: Path, prefix: str) -> Weights:
    raw = file.read_bytes()
    start = 8 + int.from_bytes(raw[:8], "little")
    entries = {name: entry for name, entry in json.loads(raw[8:start]).items() if name.startswith(prefix)}
    return {
        name.removeprefix(prefix): np.frombuffer(raw[start:][slice(*entry["data_offsets"])], "<f4")
        .reshape(entry["shape"])
        .astype("f8")
        for name, entry in entries.items()
    }


def surprises(weights: Weights, text: str) -> Array:
    """-ln p of each token but the first."""
    ids = list(text.removesuffix(END_OF_TEXT).encode()) + [256] * text.endswith(END_OF_TEXT)

    def linear(name: str, x: Array) -> Array:
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def norm(name: str, x: Array) -> Array:
        scaled: Array = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return scaled * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def softmax(x: Array) -> Array:
        shares: Array = np.exp(x) / np.exp(x).sum(-1, keepdims=True)
        return shares

    count = len(ids) - 1
    x = weights["wte.weight"][ids[:-1]] + weights["wpe.weight"][:count]
    for block in [f"h.{index}." for index in range(LAYERS)]:
        query, key, value = (
            linear(block + "attn.c_attn", norm(block + "ln_1", x)).reshape(count, 3, HEADS, -1).transpose(1, 2, 0, 3)
        )
        scores = query @ key.transpose(0, 2, 1) / np.sqrt(WIDTH / HEADS) + np.triu(np.full((count, count), -np.inf), 1)
        x = x + linear(block + "attn.c_proj", (softmax(scores) @ value).transpose(1, 0, 2).reshape(count, WIDTH))
        inner = linear(block + "mlp.c_fc", norm(block + "ln_2", x))
        x = x + linear(
            block + "mlp.c_proj", inner / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (inner + 0.044715 * inner**3)))
        )
    losses: Array = -np.log(softmax(norm("ln_f", x) @ weights["wte.weight"].T)[np.arange(count), ids[1:]])
    return losses
