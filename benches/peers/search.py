"""The default search against pycma's CMA-ES, given as many worlds, and scored on worlds that neither saw."""

import json
import random
from collections.abc import Iterable
from pathlib import Path
from statistics import median

import cma

from measure import PROFILES, bygones, write

ALLELES = list(json.loads(PROFILES.read_text())["profiles"][0])
# Each setting, with its number of profiles.
SETTINGS = {"revenge": 1, "territorial-war": 2}
BUDGET = 1500
# CMA-ES can average the noise away within a candidate or across them, so it is given both.
WORLDS_A_CANDIDATE = (1, 3)
UNSEEN_WORLDS = 100
UNSEEN_SEED = 1 << 40


def score(setting: str, profiles: Path, worlds: int, seed: int) -> float:
    result = bygones("simulate", setting, "--from", profiles, "--runs", worlds, "--seed", seed).result
    return float(result["score"]["mean"])


def as_file(genome: Iterable[float], scratch: Path) -> Path:
    alleles = [min(1.0, max(0.0, float(allele))) for allele in genome]
    size = len(ALLELES)
    profiles = [dict(zip(ALLELES, alleles[at : at + size], strict=True)) for at in range(0, len(alleles), size)]
    return write(scratch / "genome.json", {"profiles": profiles})


def with_cma(setting: str, worlds: int, seed: int, scratch: Path) -> Path:
    """Starts in the middle of the range, and answers with its distribution's mean, as pycma advises under noise."""
    options = {"bounds": [0, 1], "seed": seed, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy([0.5] * len(ALLELES) * SETTINGS[setting], 0.3, options)
    seeds = random.Random(seed)
    for _ in range(BUDGET // (strategy.popsize * worlds)):
        genomes = strategy.ask()
        losses = [-score(setting, as_file(genome, scratch), worlds, seeds.getrandbits(32)) for genome in genomes]
        strategy.tell(genomes, losses)
    return as_file(strategy.result.xfavorite, scratch)


def with_bygones(setting: str, seed: int, scratch: Path) -> Path:
    out = scratch / f"{setting}-{seed}"
    bygones("evolve", setting, "--profiles", SETTINGS[setting], "--budget", BUDGET, "--seed", seed, "--out", out)
    return out / "profiles.json"


def compare(rounds: int, scratch: Path) -> None:
    seeds = range(1, rounds + 1)
    for setting in SETTINGS:
        print(f"{setting}, {BUDGET} worlds: mean score on {UNSEEN_WORLDS} unseen; median (range) of {rounds} searches")
        for worlds in (None, *WORLDS_A_CANDIDATE):
            found = (
                with_cma(setting, worlds, s, scratch) if worlds else with_bygones(setting, s, scratch) for s in seeds
            )
            scores = [score(setting, profiles, UNSEEN_WORLDS, UNSEEN_SEED) for profiles in found]
            name = f"pycma, {worlds} a candidate" if worlds else "bygones"
            print(f"  {name:21} {median(scores):8.3f} ({min(scores):.3f} to {max(scores):.3f})", flush=True)
