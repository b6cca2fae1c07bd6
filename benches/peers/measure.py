"""Runs programs on one thread and takes their CPU time."""

import json
import os
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BYGONES = Path(os.environ.get("BYGONES", HERE / "../../target/release/bygones")).resolve()
PEERS = HERE / "target/release/examples"
PROFILES = HERE / "../engine/classic.json"
DEFAULT_WORLD = {"width": 10, "height": 10, "founders": 15, "food_per_day": 10, "days": 1000}


@dataclass
class Timed:
    seconds: float
    result: Any


def timed(*command: object) -> Timed:
    """Runs a program that prints one JSON value."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([str(part) for part in command], stdout=subprocess.PIPE, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(f"{command[0]} exited {done.returncode}")
    return Timed(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, json.loads(done.stdout))


def bygones(*args: object) -> Timed:
    return timed(BYGONES, *args, "--threads", 1, "--json", "--quiet")


def write(path: Path, value: object) -> Path:
    path.write_text(json.dumps(value))
    return path
