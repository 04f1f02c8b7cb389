"""Effects that play once, and what both games show in their HUDs."""

import math

from draw import grid, paint
from palette import colour

HEART = """
.RRR.RRR.
RrPrRrrrR
RPrrrrrrR
RrrrrrrRR
.RrrrrRR.
..RrrRR..
...RRR...
....R....
"""


def heart():
    return grid(HEART)


def puff(side, ramp="Wh", count=5):
    """A ball of smoke that breaks up as it grows."""

    def frame(share):
        reach, radius = side * (0.1 + 0.27 * share**0.6), side * 0.2 * (1 - share) + 0.6
        balls = [(reach * math.cos(turn * 1.047 + 0.4), reach * math.sin(turn * 1.047 + 0.4)) for turn in range(6)]

        def inside(x, y):
            return any(math.hypot(x - side / 2 - u, y - side / 2 - v) < radius for u, v in balls)

        return paint(side, side, lambda x, y: inside(x, y) and colour(ramp[not inside(x + 1, y + 1)]))

    return [frame(index / (count - 0.7)) for index in range(count)]


def sparkle(side=13):
    """A four-pointed glint."""

    def frame(inner, outer):
        def pixel(x, y):
            across, down = sorted([abs(x - side / 2), abs(y - side / 2)])
            if inner <= down <= outer and across < 0.5 or inner == 0 and down <= outer / 3:
                return colour("W" if down < outer - 1 else "Y")

        return paint(side, side, pixel)

    return [frame(0, 2), frame(0, 4), frame(2, 6), frame(5, 6)]
