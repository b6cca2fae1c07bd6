"""Runs the binary for the quest checks."""

import json
import subprocess
import sys
from typing import Any

BINARY = sys.argv[1]


def run(*arguments: object, code: int = 0) -> subprocess.CompletedProcess[str]:
    command = [BINARY, "quest", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == code, f"{command} exited {done.returncode}: {done.stderr}"
    return done


def result(*arguments: object) -> Any:
    return json.loads(run(*arguments, "--json").stdout)
