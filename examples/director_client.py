"""A game's side of `bygones direct serve`, and a scripted player who uses it.

python3 examples/director_client.py examples/lantern-ford.json nocturnal
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from typing import Any

REGIMENTS = ("diurnal", "synthetic", "nocturnal")
LEVELS = 4


class RefusedError(Exception):
    """The director refused a request. It is unchanged, and still listening."""


class Director:
    """One running director. Close it when the game ends."""

    def __init__(self, pool: str, *flags: str, program: str = "bygones") -> None:
        self._process = subprocess.Popen(
            [program, "direct", "serve", *flags, "--", pool],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def request(self, op: str, **fields: object) -> dict[str, Any]:
        """Sends one request and waits for its reply."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        requests.write(json.dumps({"op": op, **fields}).encode() + b"\n")
        requests.flush()
        line = replies.readline()
        if not line:
            raise ConnectionError("the director has stopped")
        reply: dict[str, Any] = json.loads(line)
        if not reply["ok"]:
            raise RefusedError(reply["error"])
        return reply

    def close(self) -> None:
        """Ends the director's input, which ends the director."""
        self._process.communicate()


def play_level(director: Director, liking: str) -> None:
    """Takes the quest, and then the choice, with the most of the regiment `liking`."""
    offer = director.request("offer", at_least=3, relax=True)
    quests = [director.request("quest", quest=each)["quest"] for each in offer["quests"]]
    if not quests:
        print("Nothing is left to do.")
        return

    def appeal(option: dict[str, Any]) -> float:
        return float(option["regiments"][liking])

    quest = max(quests, key=appeal)
    choice = max(quest["choices"], key=appeal)["id"] if quest["choices"] else None
    player = director.request("complete", quest=quest["id"], choice=choice)["player"]
    weights = ", ".join(f"{name} {player[name]:.2f}" for name in REGIMENTS)
    print(f"Offered {', '.join(offer['quests'])}; took {quest['id']}; now {weights}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays a pool as a player of one regiment would.")
    parser.add_argument("pool", help="a JSON file, a spreadsheet or a run folder")
    parser.add_argument("liking", choices=REGIMENTS)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--program", default="bygones", help="where bygones is")
    args = parser.parse_args()

    save = None
    for _ in range(LEVELS):
        # A game would keep one director running. Each level gets its own here, to show a save being restored.
        director = Director(args.pool, "--seed", args.seed, program=args.program)
        try:
            if save is None:
                director.request("act", regiments={name: 0.9 if name == args.liking else 0.1 for name in REGIMENTS})
            else:
                director.request("load", save=save)
            play_level(director, args.liking)
            save = director.request("save")["save"]
        finally:
            director.close()


if __name__ == "__main__":
    try:
        main()
    except (OSError, RefusedError) as error:
        sys.exit(f"error: {error}")
