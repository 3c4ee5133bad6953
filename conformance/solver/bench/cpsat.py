"""Solves assignment problems with OR-Tools CP-SAT: one JSON request a line in, one reply a line out."""

import json
import math
import sys
import time
from typing import TypedDict

from ortools.sat.python import cp_model


class Request(TypedDict):
    """Partitions and consumers are numbered from 0. Loads and weights are whole numbers."""

    loads: list[int]
    weights: list[int]
    allowed: list[list[int]]  # the consumers that may own each partition
    leaders: list[int]  # the first partition that each must share its owner with, or itself
    previous: list[int]  # each partition's old owner, or a negative number
    max_moves: int | None
    imbalance: float | None  # where given, the goal is the fewest moves that reach it
    seconds: float


class Reply(TypedDict):
    owners: list[int]  # empty when no assignment was found
    proved: bool
    seconds: float


def bundles(request: Request) -> dict[int, tuple[int, list[int]]]:
    """Returns each leader's load and allowed consumers, taken over the partitions that follow it."""
    found: dict[int, tuple[int, list[int]]] = {}
    for leader, load, allowed in zip(request["leaders"], request["loads"], request["allowed"], strict=True):
        total, common = found.get(leader, (0, allowed))
        found[leader] = (total + load, sorted(set(common) & set(allowed)))
    return found


def first_guess(request: Request, items: dict[int, tuple[int, list[int]]]) -> dict[int, int]:
    """Keeps the previous owners, and places the rest greedily: pinned first, then largest first."""
    weights, previous = request["weights"], request["previous"]
    loads, owners = [0] * len(weights), {}
    for item in sorted(items, key=lambda i: (previous[i] not in items[i][1], len(items[i][1]) > 1, -items[i][0])):
        size, allowed = items[item]
        owner = previous[item]
        if owner not in allowed:
            owner = min(((loads[c] + size) / weights[c], c) for c in allowed)[1]
        owners[item] = owner
        loads[owner] += size
    return owners


def solve(request: Request) -> Reply:
    weights, items, model = request["weights"], bundles(request), cp_model.CpModel()
    owns = {(item, c): model.new_bool_var("") for item, (_, allowed) in items.items() for c in allowed}
    guess = first_guess(request, items)
    for item, (_, allowed) in items.items():
        model.add_exactly_one(owns[item, c] for c in allowed)
        for c in allowed:
            model.add_hint(owns[item, c], c == guess[item])

    # The peak is load / weight, times a number that makes it whole.
    scale, total = math.lcm(*weights), sum(request["loads"])
    peak = model.new_int_var(total * scale // sum(weights), total * scale, "peak")
    guessed = [sum(items[item][0] for item, owner in guess.items() if owner == c) for c in range(len(weights))]
    model.add_hint(peak, max(load * (scale // weight) for load, weight in zip(guessed, weights, strict=True)))
    for c, weight in enumerate(weights):
        load = sum(size * owns[item, c] for item, (size, _) in items.items() if (item, c) in owns)
        model.add(load * (scale // weight) <= peak)
    moves = sum(1 - owns[pair] for pair in zip(request["leaders"], request["previous"], strict=True) if pair in owns)
    if request["max_moves"] is not None:
        model.add(moves <= request["max_moves"])
    if request["imbalance"] is None:
        model.minimize(peak)
    else:
        model.add(peak <= int(request["imbalance"] * total * scale / sum(weights)))
        model.minimize(moves)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 8
    solver.parameters.max_time_in_seconds = request["seconds"]
    start = time.perf_counter()
    status = solver.solve(model)
    seconds = time.perf_counter() - start
    owners = []
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        chosen = {item: c for (item, c), variable in owns.items() if solver.boolean_value(variable)}
        owners = [chosen[leader] for leader in request["leaders"]]
    return {"owners": owners, "proved": status == cp_model.OPTIMAL, "seconds": seconds}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(solve(json.loads(line))), flush=True)
