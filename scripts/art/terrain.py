"""Corner-mask ground tiles: sand, grass and forest floor."""

import math

from draw import blank, grid, paint, put, sheet
from palette import colour

CORNERS = [(0, 0), (16, 0), (0, 16), (16, 16)]
TURN = math.tau / 16


def depth(mask, x, y):
    """How far inside the terrain a point is, in pixels: 8 at a set corner, -8 at a clear one.

    Along a tile's border this depends only on that border's two corners, so tiles join.
    """
    inside = [corner for bit, corner in enumerate(CORNERS) if mask >> bit & 1]
    if len(inside) == 3:
        return -depth(15 - mask, x, y)
    straight = {3: 8 - y, 12: y - 8, 5: 8 - x, 10: x - 8}
    if mask in straight:
        return straight[mask]
    # An exponent below 2 flattens the arcs, so that a staircase of them reads as a slope.
    return max(8 - (abs(x - u) ** 1.6 + abs(y - v) ** 1.6) ** (1 / 1.6) for u, v in inside)


def ripple(x, y, waves, phase):
    """A wobble from -1 to 1 that repeats with the tiles."""
    return (math.sin(x * TURN * waves + phase) + math.sin(y * TURN * waves + 2 * phase)) / 2


def sand(mask, x, y):
    inland = depth(mask, x, y)
    # The wobble dies away towards the corners, so the shallows end inside the tile.
    inland += 1.7 * ripple(x, y, 1, 0.0) * max(0, 1 - (inland / 8) ** 4)
    surf = inland + 0.5 * ripple(x, y, 2, 2.0)
    if inland > 2.6:
        return colour("S")
    if inland > 0.6:
        return colour("s")
    if surf > -0.9:
        return colour("W")
    if surf > -2.2:
        return colour("C", 215)
    if inland > -4.8:
        return colour("c", 190)
    if inland > -7.2:
        return colour("c", 85)


def grass(mask, x, y):
    def turf(right, down):
        u, v = x + right, y + down
        return depth(mask, u, v) + 1.2 * ripple(u, v, 1, 0.0) + ripple(u, v, 3, 1.0) > 1

    if turf(0, 0):
        return colour("5" if turf(0, -1) and turf(-1, 0) else "6")
    # The turf is a low step: its side and its shadow show on the edges that face the viewer.
    if turf(0, -1) or turf(0, 1) or turf(-1, 0) or turf(1, 0):
        return colour("4")
    if turf(0, -2):
        return colour("3")
    if turf(0, -3):
        return colour("t", 130)


def forest(mask, x, y):
    inland = depth(mask, x, y) + 0.8 * ripple(x, y, 1, 4.0) + 1.6 * ripple(x, y, 3, 0.8)
    if inland > 1:
        return colour("4")
    if inland + ripple(x, y, 3, 1.6) > -1.4:
        return colour("4", 120)


# Marks on the full tile (column 15) and on its four variants, as (grid, x, y).
SAND_MARKS = [
    [],
    [("s", 3, 4), ("s", 11, 9), ("s", 6, 13)],
    [(".ss.. s..ss", 3, 4), ("ss", 10, 11)],
    [("W. ss", 10, 4), ("s", 4, 10), ("s", 13, 13)],
    [("..sss. ss...s", 7, 10), ("s", 4, 3)],
]
GRASS_MARKS = [
    [],
    [("4.4 .4.", 3, 4), ("6 6", 11, 10)],
    [("6.6 .6.", 9, 3), ("..4. 4.4. .4.4", 3, 10)],
    [("6..6 .6.6", 3, 6), ("6", 12, 2), ("4 4", 11, 11)],
    [("7 4", 4, 3), ("7 4", 7, 6), ("4.4 .4.", 10, 11)],
]
FOREST_MARKS = [
    [],
    [("3.3 .3.", 3, 3), ("5", 11, 11)],
    [("5.5 .5.", 10, 4), ("..3. 3.3. .3.3", 3, 10)],
    [("55 .3", 4, 5), ("3 3", 12, 10), ("3", 10, 11)],
    [("3..3 .3.3", 8, 8), ("5 3", 3, 3)],
]


def row(edge, fill, variants):
    tiles = [blank(16, 16)]
    tiles += [paint(16, 16, lambda x, y: edge(mask, x, y)) for mask in range(1, 15)]
    for marks in variants:
        tile = paint(16, 16, lambda x, y: colour(fill))
        for mark, x, y in marks:
            put(tile, grid(mark), x, y)
        tiles.append(tile)
    return tiles


def terrain():
    return sheet(
        row(sand, "S", SAND_MARKS),
        row(grass, "5", GRASS_MARKS),
        row(forest, "4", FOREST_MARKS),
    )
