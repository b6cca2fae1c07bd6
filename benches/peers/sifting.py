"""The avenger pattern over a log of about a million events, in bygones and in fabula, reading included."""

from pathlib import Path
from statistics import median

from measure import DEFAULT_WORLD, PEERS, PROFILES, bygones, timed, write


def compare(rounds: int, scratch: Path) -> bool:
    """Returns whether both find the same avengers."""
    setting = {"world": DEFAULT_WORLD | {"days": 13_000}, "goals": [{"archetype": "avenger", "at_least": 1}]}
    run = scratch / "long-run"
    bygones("generate", write(scratch / "long.json", setting), "--from", PROFILES, "--seed", 1, "--out", run)
    # Away from its run folder, the log is all that either program has to read.
    log = (run / "events.jsonl").rename(scratch / "log.jsonl")
    pairs = [(bygones("sift", log, "avenger"), timed(PEERS / "fabula", log)) for _ in range(rounds)]

    ours, theirs = pairs[0]
    agree = {found["self"] for found in ours.result["archetypes"]["avenger"]} == set(theirs.result)
    with log.open("rb") as lines:
        print(f"avengers in {sum(1 for _ in lines):,} events: CPU time; median (range) of {rounds} rounds")
    ratios = [theirs.seconds / ours.seconds for ours, theirs in pairs]
    print(f"  bygones {median(ours.seconds for ours, _ in pairs):6.2f} s")
    print(
        f"  fabula  {median(theirs.seconds for _, theirs in pairs):6.2f} s",
        f"{median(ratios):6.1f}x ({min(ratios):.1f} to {max(ratios):.1f})",
        f"the same {len(theirs.result)} avengers" if agree else "different avengers",
    )
    return agree
