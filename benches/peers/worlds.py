"""The classic world in bygones, krABMaga and Mesa, with the archetypes counted."""

import json
import math
import sys
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

from measure import DEFAULT_WORLD, HERE, PEERS, PROFILES, Timed, bygones, timed, write

ARCHETYPES = ["survivor", "downtrodden", "warrior", "helpless", "bad-warrior", "avenger"]
# Worlds a round, for about a second each on the default map.
WORLDS = {"bygones": 400, "krABMaga": 20, "Mesa": 1}
MAPS = {
    "10 x 10": DEFAULT_WORLD,
    "20 x 20": {"width": 20, "height": 20, "founders": 60, "food_per_day": 40, "days": 300},
    "40 x 40": {"width": 40, "height": 40, "founders": 240, "food_per_day": 160, "days": 100},
}
STANDARD_ERRORS = 4.5

Counts = dict[str, float]


def simulate(engine: str, case: dict[str, Any], seed: int, scratch: Path) -> Timed:
    file, worlds = write(scratch / "case.json", case), WORLDS[engine]
    if engine == "krABMaga":
        return timed(PEERS / "krabmaga", file, worlds, seed)
    if engine == "Mesa":
        result = timed(sys.executable, HERE / "mesa_world.py", file, worlds, seed).result
        return Timed(result["seconds"], result)
    goals = [{"archetype": name, "at_least": 1} for name in ARCHETYPES]
    setting = write(scratch / "setting.json", {"world": case["world"], "goals": goals})
    return bygones("simulate", setting, "--from", file, "--runs", worlds, "--seed", seed)


def disagreements(runs: list[Counts], expected: dict[str, Counts], expected_runs: int) -> list[str]:
    found = []
    for name, figure in expected.items():
        mean = fmean(run[name] for run in runs)
        allowed = STANDARD_ERRORS * figure["sd"] * math.sqrt(1 / len(runs) + 1 / expected_runs) + 0.05
        if abs(mean - figure["mean"]) > allowed:
            found.append(f"{name} averages {mean:.2f}, not {figure['mean']:.2f} ± {allowed:.2f}")
    return found


def compare_case(case: dict[str, Any], rounds: int, scratch: Path) -> bool:
    costs: dict[str, list[float]] = {engine: [] for engine in WORLDS}
    runs: dict[str, list[Counts]] = {engine: [] for engine in WORLDS}
    for seed in range(rounds):
        for engine in WORLDS:
            done = simulate(engine, case, seed, scratch)
            runs[engine] += [run | run["archetypes"] for run in done.result["runs"]]
            costs[engine].append(done.seconds * 1e9 / sum(run["agent_days"] for run in done.result["runs"]))

    ours = {name: [run[name] for run in runs["bygones"]] for name in ["characters", "agent_days", *ARCHETYPES]}
    expected = case.get("expected") or {name: {"mean": fmean(each), "sd": stdev(each)} for name, each in ours.items()}
    print(f"{case['name']}: CPU time an agent-day; median (range) of {rounds} rounds")
    agree = True
    for engine, cost in costs.items():
        ratios = [theirs / own for theirs, own in zip(cost, costs["bygones"], strict=True)]
        faults = disagreements(runs[engine], expected, case.get("runs", len(runs["bygones"])))
        agree &= not faults
        ratio = f"{median(ratios):6.1f}x ({min(ratios):.1f} to {max(ratios):.1f})"
        verdict = "; ".join(faults) or f"{len(runs[engine])} worlds agree"
        print(f"  {engine:9} {median(cost):8.1f} ns {ratio:28} {verdict}", flush=True)
    return agree


def compare(rounds: int, reference: Path | None, scratch: Path) -> bool:
    """Returns whether all three give the reference's mean counts or, without one, the same as bygones."""
    own = [{"name": name, "world": world} | json.loads(PROFILES.read_text()) for name, world in MAPS.items()]
    cases = json.loads(reference.read_text())["cases"] if reference else own
    verdicts = [compare_case(case, rounds, scratch) for case in cases]
    return all(verdicts)
