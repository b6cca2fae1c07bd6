"""The classic world in Mesa: `mesa_world.py CASE.json WORLDS SEED` prints what `bygones simulate --json` does.

`seconds` is the CPU time without Python's start-up. The grid caches its neighbourhoods, and the archetypes are
hard-wired counters.
"""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path
from typing import Any

from mesa import Agent, Model
from mesa.space import SingleGrid

Cell = tuple[int, int]
Profile = dict[str, float]
LITTER = 10
NEST_RADIUS = 3


class Rat(Agent):
    model: World
    pos: Cell

    def __init__(self, model: World, profile: Profile, male: bool, parents: tuple[Rat, ...]) -> None:
        super().__init__(model)

        def ranged(name: str, low: int, high: int) -> int:
            return int(low + (high - low) * profile[name])

        self.bite, self.fur, self.energy = (ranged(name, 5, 10) for name in ("bite", "fur", "health"))
        self.lifespan = ranged("lifespan", 200, 400)
        self.smell = ranged("smell", 3, 6)
        self.metabolism = ranged("metabolism", 4, 8)
        self.maturity = ranged("maturity", 42, 84)
        self.gestation = ranged("gestation", 30, 60)
        self.hunger = self.energy * profile["appetite"]
        self.fertility, self.charm, self.kindness = profile["fertility"], profile["charm"], profile["kindness"]
        self.male, self.family, self.temper = male, {self, *parents}, model.random.random()
        self.age = self.countdown = 0
        self.mate = self
        self.attacked = self.defences = self.escapes = self.wins = self.losses = 0
        self.foes: set[Rat] = set()
        self.avenged = False

    def step(self) -> None:
        world = self.model
        world.agent_days += 1
        self.age += 1
        self.energy -= 1
        if self.age > self.lifespan or self.energy <= 0:
            world.grid.remove_agent(self)
            self.remove()
            return
        if self.countdown:
            self.countdown -= 1
            if not self.countdown:
                self.give_birth()
        if self.energy < self.hunger + world.random.uniform(-1, 1):
            if self.feed():
                return
        elif not (self.male or self.countdown) and self.age >= self.maturity and world.random.random() < self.fertility:
            self.court()
            return
        if cell := world.pick_empty(self.pos, self.smell):
            world.grid.move_agent(self, cell)

    def feed(self) -> bool:
        """Returns whether there was food in smell."""
        world, grid = self.model, self.model.grid
        if self.pos not in world.food:
            smelt = [cell for cell in grid.get_neighborhood(self.pos, True, False, self.smell) if cell in world.food]
            if not smelt:
                return False
            cell = world.random.choice([cell for cell in smelt if grid.is_cell_empty(cell)] or smelt)
            holder = grid[cell]
            refuge = holder and self.contest(holder)
            if holder and not refuge:
                return True
            grid.remove_agent(self)
            if holder:
                grid.move_agent(holder, refuge)
            grid.place_agent(self, cell)
        world.food[self.pos] -= 1
        if not world.food[self.pos]:
            del world.food[self.pos]
        self.energy += self.metabolism
        return True

    def contest(self, holder: Rat) -> Cell | None:
        """Where the holder goes, if it yields."""
        world = self.model
        if world.random.random() < holder.kindness and (refuge := world.pick_empty(holder.pos, holder.smell)):
            return refuge
        holder.attacked += 1
        holder.foes.add(self)
        if self.bite <= holder.fur:
            holder.defences += 1
            self.losses += 1
            return None
        holder.energy -= 1
        holder.escapes += 1
        self.wins += 1
        self.avenged |= holder in self.foes
        return world.pick_empty(holder.pos, 1) or self.pos

    def court(self) -> None:
        suitors = [
            other
            for other in self.model.grid.get_neighbors(self.pos, True, False, self.smell)
            if other.male
            and other.age >= other.maturity
            and abs(self.temper - other.temper) <= (self.charm + other.charm) / 2
            and self.family.isdisjoint(other.family)
        ]
        if suitors:
            self.mate, self.countdown = self.model.random.choice(suitors), self.gestation

    def give_birth(self) -> None:
        world = self.model
        for rank in range(LITTER):
            cell = world.pick_empty(self.pos, NEST_RADIUS)
            if cell is None:
                return
            world.add(cell, world.random.choice(world.profiles), rank, (self, self.mate))


class World(Model):
    def __init__(self, case: dict[str, Any], seed: int) -> None:
        super().__init__(seed=seed)
        size, self.profiles = case["world"], case["profiles"]
        self.grid = SingleGrid(size["width"], size["height"], torus=False)
        self.cells = [(x, y) for x in range(size["width"]) for y in range(size["height"])]
        self.food_per_day = size["food_per_day"]
        self.food: dict[Cell, int] = {}
        self.everyone: list[Rat] = []
        self.agent_days = 0
        for rank, cell in enumerate(self.random.sample(self.cells, size["founders"])):
            self.add(cell, self.profiles[rank % len(self.profiles)], rank, ())

    def add(self, cell: Cell, profile: Profile, rank: int, parents: tuple[Rat, ...]) -> None:
        self.everyone.append(Rat(self, profile, rank % 2 == 0, parents))
        self.grid.place_agent(self.everyone[-1], cell)

    def pick_empty(self, centre: Cell, radius: int) -> Cell | None:
        is_empty = self.grid.is_cell_empty
        cells: list[Cell] = [cell for cell in self.grid.get_neighborhood(centre, True, False, radius) if is_empty(cell)]
        return cells[self.random.randrange(len(cells))] if cells else None

    def step(self) -> None:
        for cell in self.random.choices(self.cells, k=self.food_per_day):
            self.food[cell] = self.food.get(cell, 0) + 1
        self.agents.shuffle_do("step")

    def counts(self) -> dict[str, object]:
        rats = self.everyone
        archetypes = {
            "survivor": len(self.agents),
            "downtrodden": sum(rat.attacked >= 2 and rat.defences >= 1 for rat in rats),
            "warrior": sum(rat.wins >= 5 for rat in rats),
            "helpless": sum(rat.escapes >= 10 for rat in rats),
            "bad-warrior": sum(rat.losses >= 10 for rat in rats),
            "avenger": sum(rat.avenged for rat in rats),
        }
        return {"characters": len(rats), "agent_days": self.agent_days, "archetypes": archetypes}


def main(case_file: str, worlds: str, seed: str) -> None:
    case = json.loads(Path(case_file).read_text())
    start, runs = time.process_time(), []
    for index in range(int(worlds)):
        world = World(case, int(seed) << 32 | index)
        for _ in range(case["world"]["days"]):
            world.step()
        runs.append(world.counts())
    print(json.dumps({"runs": runs, "seconds": time.process_time() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
