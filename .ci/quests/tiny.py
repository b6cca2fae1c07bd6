"""Checks GPT-2 inference and training on a tiny random model. Usage: tiny.py BINARY"""

import json
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import reference
from common import BINARY, result, run

SCRATCH = tempfile.TemporaryDirectory()
HERE = Path(SCRATCH.name)
WEIGHTS = reference.random_weights()
MODEL = reference.save_model(HERE / "tiny", WEIGHTS)
STYLE = ["--as", "simple", "--placeholders"]


def quests(name: str, *descriptions: str, sought: str = "Tom") -> Path:
    outline = {"objective": f"find {sought}", "characters": [{"name": sought}]}
    (HERE / name).write_text(json.dumps([outline | {"description": text} for text in descriptions]))
    return HERE / name


ONE = quests("one.json", "Please find Tom for me.")
SEVERAL = quests("several.json", "Find Tom.", "Where is Tom?", "Tom is lost.", "Look for Tom.", "Go after Tom.")


def training(file: Path, out: str, *flags: object, validation: Path = ONE) -> list[object]:
    return ["train", file, "--validation", validation, "--model", MODEL, "--out", HERE / out, *STYLE, *flags]


def train(file: Path, out: str, *flags: object) -> Any:
    return result(*training(file, out, "--seed", 1, "--learning-rate", 0.01, *flags))


def perplexity_matches_the_twin() -> None:
    text = result("format", ONE, *STYLE)[0].removesuffix("\n<|endoftext|>")
    expected = np.exp(reference.surprises(WEIGHTS, text)[-len("Please find character_0 for me.") :].mean())
    for model in [MODEL, reference.save_model(HERE / "prefixed", WEIGHTS, "transformer.")]:
        assert abs(result("perplexity", ONE, "--model", model, *STYLE)["mean"] / expected - 1) < 1e-4


def every_parameter_gets_its_true_gradient() -> None:
    pair = quests("pair.json", "Find Tom.", "Where is Tom?")
    texts = result("format", pair, *STYLE)
    train(pair, "step", "--steps", 1, "--batch", 2)
    means, moved = (reference.load(HERE / "step/checkpoint.safetensors", part) for part in ["mean.", "weight."])
    assert means.keys() == WEIGHTS.keys()
    for name, mean in means.items():
        gradient = mean / (1 - 0.9)
        assert np.linalg.norm(gradient) > 1e-4, name
        for direction in [gradient, np.random.default_rng(2).normal(size=gradient.shape)]:
            nudge = 1e-4 * direction / np.linalg.norm(direction)
            ends = [WEIGHTS | {name: WEIGHTS[name] + sign * nudge} for sign in [1, -1]]
            up, down = (np.mean([reference.surprises(end, text).mean() for text in texts]) for end in ends)
            assert abs((up - down) / 2 - (gradient * nudge).sum()) < 1e-7 * np.linalg.norm(gradient), name
        assert np.allclose(moved[name], WEIGHTS[name] - 0.01 * gradient / (abs(gradient) + 1e-8), atol=1e-5), name


def a_stopped_run_resumes_to_the_same_bytes() -> None:
    flags = ["--steps", 60, "--validate-every", 10, "--patience", 9]
    train(SEVERAL, "whole", *flags, "--threads", 1)
    for stop, code in [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)]:
        command = training(SEVERAL, stop.name, "--seed", 1, "--learning-rate", 0.01, *flags)
        with subprocess.Popen([BINARY, "quest", *map(str, command)], stderr=subprocess.PIPE, text=True) as process:
            assert any(line.startswith("Step 10") for line in process.stderr or [])
            process.send_signal(stop)
            assert process.wait() == code
        assert "Resuming" in run(*training(SEVERAL, stop.name, "--learning-rate", 0.01, *flags)).stderr
        for file in ["checkpoint.safetensors", "model.safetensors", "training.json", "loss.svg"]:
            assert (HERE / stop.name / file).read_bytes() == (HERE / "whole" / file).read_bytes(), file
    assert "--learning-rate 0.01" in run(*training(SEVERAL, "whole"), code=2).stderr


def training_stops_early_and_keeps_the_best() -> None:
    unlike = quests("unlike.json", "Zebu, quokka, jackal & VOLE: 987654.")
    done = result(
        *training(ONE, "early", "--seed", 1, "--learning-rate", 0.01, "--validate-every", 10, validation=unlike)
    )
    assert done["stopped_early"] and 0 < done["best"]["step"] == done["steps"] - 10, done
    assert abs(result("perplexity", unlike, "--model", HERE / "early")["mean"] / done["best"]["perplexity"] - 1) < 1e-4


def sampling_recites_what_was_learned() -> None:
    """Training reads whole records and sampling goes through the cache, so this holds only if the two agree."""
    train(ONE, "learned", "--steps", 200)
    describe = [
        "describe",
        quests("bess.json", "", sought="Bess"),
        "--keep",
        HERE / "kept.jsonl",
        "--seed",
        1,
        "--model",
    ]
    learned = result(*describe, HERE / "learned")[0]
    assert learned["description"] == "Please find Bess for me." and "Bess" in learned["plain_description"], learned
    untrained = result(*describe, MODEL, *STYLE)[0]
    assert untrained["description"] == learned["plain_description"] and "description_model" not in untrained
    far = HERE / "far.json"
    far.write_text(json.dumps([{"objective": "walk on" + " and on" * 50, "description": ""}]))
    assert "context" in run("describe", far, *describe[2:], MODEL).stderr


def odd_input_is_handled() -> None:
    assert "longer than" in run("perplexity", quests("long.json", "Tom! " * 200), "--model", MODEL).stderr
    assert "no description" in run("perplexity", quests("blank.json", " "), "--model", MODEL, code=2).stderr
    run("train", SEVERAL, "--model", MODEL, "--steps", 1, "--out", HERE / "split")
    assert len(json.loads((HERE / "split/validation.json").read_bytes())) == 1
    partial = reference.save_model(HERE / "partial", {name: WEIGHTS[name] for name in list(WEIGHTS)[:-1]})
    assert "ln_f.bias" in run("perplexity", ONE, "--model", partial, code=2).stderr
    (partial / "model.safetensors").write_bytes(b"cut short")
    assert "safetensors" in run("perplexity", ONE, "--model", partial, code=2).stderr
    (partial / "config.json").write_text('{"model_type": "llama"}')
    assert "--server" in run("perplexity", ONE, "--model", partial, code=2).stderr


for check in [
    perplexity_matches_the_twin,
    every_parameter_gets_its_true_gradient,
    a_stopped_run_resumes_to_the_same_bytes,
    training_stops_early_and_keeps_the_best,
    sampling_recites_what_was_learned,
    odd_input_is_handled,
]:
    check()
    print("ok:", check.__name__)
