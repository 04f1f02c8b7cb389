"""The platformer's ground in three themes, and the backdrops that the showcase does not have."""

import math

from PIL import Image

from draw import grid, noise, paint, sheet
from landscape import clouds, dither, hills, mix, mountains, wave
from palette import colour

# The turf from its top down; the rock from lit to deep; and the outline.
THEMES = {
    "meadow": ("6543", "twdD", "D"),
    "cave": ("CcbB", "hgGK", "K"),
    "dusk": ("Yyor", "pmMK", "K"),
}
# A theme's tiles. The first sixteen have ground above (1), to the right (2), below (4) and to the left (8).
RISE, DROP, UNDER_RISE, UNDER_DROP, PLANK, SPIKES, ROCKS = 16, 17, 18, 19, 20, 23, range(24, 28)
TILES = 28

PLANKS = """
.DDDDDDDDDDDDDDD DDDDDDDDDDDDDDDD DDDDDDDDDDDDDDD.
DSSSSSSsSSSSSSSs SSSSSSSsSSSSSSSs SSSSSSSsSSSSSSSD
Dtdttttwtttttttw tttttttwtttttttw tttttttwtttttdtD
Dwwwwwwdwwwwwwwd wwwwwwwdwwwwwwwd wwwwwwwdwwwwwwwD
.DDDDDDDDDDDDDDD DDDDDDDDDDDDDDDD DDDDDDDDDDDDDDD.
...DwD.......... ................ ..........DwD...
...DdD.......... ................ ..........DdD...
....D........... ................ ...........D....
"""

SPIKE = """
...K.......K....
..KWK.....KWK...
..KWK.....KWK...
.KWhgK...KWhgK..
.KWhgK...KWhgK..
KWWhgGK.KWWhgGK.
KWhhgGK.KWhhgGK.
KhhggGKKKhhggGKK
"""


def tile(theme, depth, side=lambda x, y: 9, seed=0):
    """`depth` is how far a point is below the turf's top, and `side` how far it is from any other edge."""
    turf, rock, ink = THEMES[theme]

    def pixel(x, y):
        down, inside = depth(x, y), side(x, y)
        if down < 0 or inside < 0:
            return None
        fringe = 4.6 + wave(x, 16, (2, 0.9, 0), (3, 0.8, 0.3))
        if down < fringe + 1:
            return colour(turf[3] if inside < 1 else turf[0 if down < 1 else 1 if down < fringe - 1.5 else 2 if down < fringe else 3])
        if inside < 1 or down < fringe + 2:
            return colour(ink)
        for stone in range(2 if seed else 0):
            u, v = (x - 4 - 8 * noise(seed, stone, 1)) / (3.2 - stone), (y - 4 - 8 * stone) / (2.2 - stone * 0.7)
            if math.hypot(u, v) < 1 and noise(seed, stone, 2) > 0.2:
                return colour(rock[0 if u + v < -0.7 else 1])
            if math.hypot(u, v - 0.5) < 1 and noise(seed, stone, 2) > 0.2:
                return colour(rock[3])
        if inside < 2:
            return colour(rock[1])
        return mix(rock[2], rock[3], 0.3) if noise(x // 2, y, seed) > 0.93 else colour(rock[2])

    return paint(16, 16, pixel)


def edged(theme, mask):
    above, right, below, left = (bool(mask >> bit & 1) for bit in range(4))

    def side(x, y):
        across = min(9 if left else x, 9 if right else 16 - x)
        down = 9 if below else 16 - y
        corner = min(down, 9 if above else y + 1)
        return min(across, down, 4 - math.hypot(4 - across, 4 - corner) if max(across, corner) < 4 else 9)

    return tile(theme, lambda x, y: 99 if above else y, side)


def tiles():
    def row(theme):
        slopes = [lambda x, y: y + x - 16, lambda x, y: y - x, lambda x, y: y + x, lambda x, y: y + 16 - x]
        planks = [grid("\n".join(line.split()[part] for line in PLANKS.split("\n") if line)).crop((0, 0, 16, 16)) for part in range(3)]
        return [
            *(edged(theme, mask) for mask in range(16)),
            *(tile(theme, slope) for slope in slopes),
            *planks,
            grid(SPIKE).crop((0, -8, 16, 8)),
            *(tile(theme, lambda x, y: 99, seed=seed) for seed in ROCKS),
        ]

    return sheet(*map(row, THEMES))


def gradient(keys, height):
    bands = [mix(a, b, i / 3) for a, b in zip(keys, keys[1:]) for i in range(3)] + [colour(keys[-1])]

    def pixel(x, y):
        level = y / height * (len(bands) - 1)
        return bands[min(int(level) + ((level % 1 - 0.6) / 0.4 > dither(x, y)), len(bands) - 1)]

    return paint(64, 240, pixel)


def recoloured(image, keys):
    """`image` with its brightness spread over a ramp."""
    grey = image.convert("L")
    low, high = Image.composite(grey, Image.new("L", grey.size, 160), image.getchannel("A")).getextrema()

    def pixel(x, y):
        level = min(max((grey.getpixel((x, y)) - low) / (high - low), 0), 0.999) * (len(keys) - 1)
        return image.getpixel((x, y))[3] and mix(keys[int(level)], keys[int(level) + 1], level % 1)

    return paint(*image.size, pixel)


def cloud_bank():
    bank, pair = Image.new("RGBA", (400, 64)), clouds()
    for x, y, which in [(10, 8, 0), (150, 36, 1), (270, 0, 1), (320, 30, 0)]:
        bank.alpha_composite(pair.crop((64 * which, 0, 64 * which + 64, 24)), (x, y))
    return bank


def spires(width, seed, reach, shade, lit):
    """Rock that hangs from the roof and stands on the floor."""
    cones = [(noise(seed, n, 1) * width, reach * (0.35 + 0.65 * noise(seed, n, 2)), n % 2) for n in range(width // 14)]

    def pixel(x, y):
        for middle, length, standing in cones:
            across, along = (x - middle + width / 2) % width - width / 2, 240 - y if standing else y
            half = (length - along) * 0.17 + wave(along, 30, (1, 0.7, middle))
            if along < length and abs(across) < half:
                return lit if across < -half * 0.45 else shade
        if min(y, 240 - y) < reach * 0.3 + wave(x, width, (3, 5, 0), (8, 2, 0.2)):
            return shade
        return noise(x, y, seed) > 0.9993 and colour("c")

    return paint(width, 240, pixel)


def depths():
    """The dark at the bottom of a pit."""
    return paint(64, 48, lambda x, y: colour("K", min(255, int(y / 7 + dither(x, y)) * 44)))


def backdrops():
    return {
        "depths": depths(),
        "clouds": cloud_bank(),
        "dusk-sky": gradient("KNMmroY", 175),
        "dusk-clouds": recoloured(cloud_bank(), "mmpP"),
        "dusk-mountains": recoloured(mountains(), "NGmpS"),
        "dusk-hills": recoloured(hills(), "KNG"),
        "cave-wall": gradient("KNNK", 240),
        "cave-far": spires(240, 1, 150, mix("N", "K", 0.4), mix("N", "B", 0.2)),
        "cave-near": spires(320, 2, 105, mix("N", "K", 0.8), mix("N", "K", 0.45)),
    }
