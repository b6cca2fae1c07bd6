"""Checks distilgpt2, fetched from Hugging Face, against PyTorch. Usage: distilgpt2.py BINARY DATA_FOLDER"""

import json
import sys
import tempfile
from pathlib import Path

from common import result

MODEL = "distilbert/distilgpt2"
DATA = Path(sys.argv[2])
EXAMPLES = Path("examples/quests.json")
# From PyTorch: the perplexity of each example, and of the first after one step of Adam on it.
BEFORE = [30.3983, 27.6863, 34.4227, 34.5979]
AFTER = 25.5688


def compare(what: str, ours: list[float], theirs: list[float]) -> None:
    worst = max(abs(mine / expected - 1) for mine, expected in zip(ours, theirs, strict=True))
    print(f"{what}: at most {worst:.4%} from PyTorch")
    assert worst < 0.001


compare("perplexity of the examples", result("perplexity", EXAMPLES, "--model", MODEL)["quests"], BEFORE)
with tempfile.TemporaryDirectory() as scratch:
    quests, out = Path(scratch, "quests.json"), Path(scratch, "model")
    quests.write_text(json.dumps(json.loads(EXAMPLES.read_bytes())[:1]))
    result("train", quests, "--validation", quests, "--steps", 1, "--out", out)
    compare("one step of training", result("perplexity", quests, "--model", out)["quests"], [AFTER])
    if DATA.is_dir():
        expected = [
            quest["perplexity"]
            for quest in json.loads((DATA / "perplexity.json").read_bytes())["models"][MODEL]["quests"]
        ]
        quests.write_text(json.dumps(json.loads((DATA / "quests_val.json").read_bytes())[: len(expected)]))
        compare(
            "perplexity of the published quests", result("perplexity", quests, "--model", MODEL)["quests"], expected
        )
