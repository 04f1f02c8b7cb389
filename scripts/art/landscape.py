"""A landscape from the side, in layers. All but the clouds repeat from left to right."""

import math

from draw import noise, paint, sheet
from palette import colour

BAYER = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]


def mix(one, other, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(colour(one), colour(other)))


def dither(x, y):
    return (BAYER[int(y) % 4][int(x) % 4] + 0.5) / 16


def wave(x, width, *parts):
    """A sum of sines that repeats in `width`, each given as (turns, height, phase)."""
    return sum(height * math.sin(math.tau * (turns * x / width + phase)) for turns, height, phase in parts)


def sky():
    bands = [mix(a, b, i / 3) for a, b in zip("BbcC", "bcCS") for i in range(3)] + [colour("S")]

    def pixel(x, y):
        level = y / 165 * (len(bands) - 1)
        edge = (level % 1 - 0.6) / 0.4 > dither(x, y)
        return bands[min(int(level) + edge, len(bands) - 1)]

    return paint(64, 240, pixel)


def mountains():
    peaks = [(40, 18), (108, 2), (160, 34), (222, 12), (282, 40)]

    def pixel(x, y):
        found = None
        for index, (middle, top) in sorted(enumerate(peaks), key=lambda peak: peak[1][1]):
            across = (x - middle + 160) % 320 - 160
            if y > top + abs(across) * 0.8 + wave(x, 320, (23, 1.2, index / 3), (9, 1.5, 0)):
                found = across, y - top, index
        if found is None:
            return None
        across, down, index = found
        lit = across < wave(down, 40, (1, 2.5, index / 4), (3, 1.2, 0)) + down * 0.12
        if down < 15 + wave(x, 320, (41, 2.2, 0), (17, 2, 0.3)):
            return colour("W") if lit else mix("h", "c", 0.3)
        haze = int(y / 22 + dither(x, y)) / 8
        base = mix("g", "b", 0.4) if not lit else mix("h", "b", 0.3)
        return tuple(round(a + (b - a) * haze) for a, b in zip(base, colour("C")))

    return paint(320, 110, pixel)


def hills():
    def pixel(x, y):
        far = 20 + wave(x, 256, (2, 7, 0.1), (5, 3, 0.4))
        near = 40 + wave(x, 256, (1, 6, 0.6), (3, 5, 0.2))
        column = int(x // 8)
        spire = far - 5 - 7 * noise(column, 3) + abs(x % 8 - 4) * 2.4
        if y > near:
            return mix("6", "C", 0.35) if y < near + 2 else mix("5", "c", 0.3 - int((y - near) / 12 + dither(x, y)) * 0.08)
        if y > far:
            return mix("4", "c", 0.45)
        if y > spire and noise(column, 1) > 0.3:
            return mix("3", "c", 0.5 if x % 8 < 4 else 0.38)

    return paint(256, 90, pixel)


def ground():
    def pixel(x, y):
        turf = 15 + wave(x, 96, (12, 1.3, 0), (5, 1.2, 0.3))
        if y < 2:
            return colour("6") if noise(x, 7) > 0.75 - 0.45 * int(y) else None
        if y < turf - 3:
            return colour("6" if y < 3 or noise(x // 2, y, 1) > 0.95 else "5")
        if y < turf + 3:
            return colour("4" if y < turf - 1 else "3" if y < turf + 1 else "D")
        column, row = x // 12, y // 9
        across = (x % 12 - 4 - 4 * noise(column, row, 2)) / 3
        down = (y % 9 - 3 - 3 * noise(column, row, 3)) / 2
        if noise(column, row, 4) > 0.55 and math.hypot(across, down) < 1:
            return colour("t" if across + down < -0.5 and y < 40 else "w")
        return mix("d", "D", min(1, max(0, int((y - 20) / 9 + dither(x, y)) * 0.2)))

    return paint(96, 56, pixel)


def clouds():
    def cloud(puffs):
        def inside(x, y):
            return y < 21 and any(math.hypot(x - u, y - v) < radius for u, v, radius in puffs)

        return paint(64, 24, lambda x, y: inside(x, y) and colour("W" if inside(x + 2, y + 3) else "C"))

    return sheet([
        cloud([(10, 19, 7), (22, 14, 10), (36, 12, 11), (49, 17, 8), (57, 20, 5)]),
        cloud([(16, 20, 6), (27, 15, 9), (39, 18, 7), (47, 21, 5)]),
    ])
