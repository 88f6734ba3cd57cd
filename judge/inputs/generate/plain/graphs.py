"""Build trees and graphs whose vertices count from 0."""

import math

from judge.inputs.generate.patterns import draw_distinct
from judge.inputs.generate.plan import GraphPattern
from judge.inputs.stable_random import StableRandom

Edge = tuple[int, int]


def build_graph(
    random: StableRandom, shape: GraphPattern, vertices: int, edge_count: int, *, connected: bool
) -> list[Edge]:
    """Each edge has its lower end first. Edges repeat only once every pair is used."""
    edges = []
    if connected or shape != "random":
        edges = _tree(random, shape, min(vertices, edge_count + 1))
    pairs = vertices * (vertices - 1) // 2
    if len(edges) < edge_count:
        taken = set(edges)
        numbers = draw_distinct("random", random, min(edge_count, pairs), 0, pairs - 1, None)
        edges += [edge for edge in map(_pair, numbers) if edge not in taken][
            : edge_count - len(edges)
        ]
    while len(edges) < edge_count:
        edges.append(_pair(random.between(0, pairs - 1)) if pairs else (0, 0))
    return random.shuffled(edges) if shape == "random" else edges


def _tree(random: StableRandom, shape: GraphPattern, vertices: int) -> list[Edge]:
    if shape != "random":
        return [(child - 1 if shape == "path" else 0, child) for child in range(1, vertices)]
    # A parent among all earlier vertices gives a shallow tree; among the last few, a deep one.
    reach = random.choice((vertices, vertices, 5))
    labels = random.shuffled(range(vertices))
    ends = (
        (labels[random.between(max(0, child - reach), child - 1)], labels[child])
        for child in range(1, vertices)
    )
    return [(u, v) if u < v else (v, u) for u, v in ends]


def _pair(number: int) -> Edge:
    """Pairs are numbered (0, 1), (0, 2), (1, 2), (0, 3), …"""
    upper = (1 + math.isqrt(1 + 8 * number)) // 2
    return number - upper * (upper - 1) // 2, upper
