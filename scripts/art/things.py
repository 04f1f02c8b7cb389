"""What stands in the platformer's levels, as Tiled's tiles of 32x32 with the ground at the bottom."""

import math

from atlas import Clip
from bursts import heart, puff, sparkle
from creatures import BEE, SLIME, SLIME_COLOURS
from draw import blank, grid, grids, outline, paint, put
from heroes import fox
from interface import COIN
from palette import colour

BAT = """
.M..........M. .............. .............. ..............
MmM..M..M..MmM .....M..M..... .....M..M..... .....M..M.....
MmmM.MMMM.MmmM .MMM.MMMM.MMM. .....MMMM..... .MMM.MMMM.MMM.
MmmmMpppmMmmmM MmmmMpppmMmmmM ...MMpppmMM... MmmmMpppmMmmmM
.MmmMYmmYMmmM. MmmmMYmmYMmmmM ..MmMYmmYMmM.. MmmmMYmmYMmmmM
..M.MmWWmM.M.. M.M.MmWWmM.M.M .MmmMmWWmMmmM. M.M.MmWWmM.M.M
.....MMMM..... .....MMMM..... .MmM.MMMM.MmM. .....MMMM.....
.............. .............. ..M........M.. ..............
"""

SPRING = """
....RRRRRRRR....
..RRrrWWrrrrRR..
.RroorWWrrWWrrR.
RrWWorrrrrWWrrrR
RrWWrrrrWrrrrrRR
RRrrrrrrrrrrRRRR
.RRRRRRRRRRRRRR.
.....dSSstd.....
.....dSSstd.....
....dSSSsttd....
"""

SIGN = """
.DDDDDDDDDDDD...
DsssssssssstwD..
DttttttDttttwwD.
DttDDDDDDtttwwwD
DttttttDttttwwD.
DwwwwwwwwwwwwD..
.DDDDDDDDDDDD...
.....DwdD.......
.....DwdD.......
.....DwdD.......
.....DwdD.......
"""


def cell(image, lift=0):
    return put(blank(32, 32), image, 16 - image.width // 2, 32 - image.height - lift)


def crate():
    def pixel(x, y):
        x, y = int(x), int(y)
        edge = min(x, y, 15 - x, 15 - y)
        if edge == 0:
            return colour("D")
        if edge < 3:
            corner = x in (2, 13) and y in (2, 13)
            return colour("d" if corner else "s" if min(x, y) == 1 else "w" if max(x, y) == 14 else "t")
        return colour("t" if abs(x + y - 15) < 2 else "d" if edge == 3 or x + y == 17 or x % 4 == 1 else "w")

    return paint(16, 16, pixel)


def lift():
    def pixel(x, y):
        x, y = int(x), int(y)
        if x in (0, 31) and y in (0, 7):
            return None
        if x in (0, 31) or y in (0, 7):
            return colour("K")
        if x < 5 or x > 26:
            return colour("Y" if (x, y) in ((2, 3), (29, 3)) else "Whhggg"[y - 1])
        return colour("d" if x in (5, 16, 26) else "Sttwwd"[y - 1])

    return paint(32, 8, pixel)


def flag(ramp, phase=None):
    """A pennant that waves, or without a phase, hangs."""

    def pixel(x, y):
        if 15 < x < 17 and y > 5:
            return colour("h" if x < 16 else "g")
        if math.hypot(x - 16, y - 4) < 2.2:
            return colour("Y" if y < 4 else "y")
        if phase is None:
            return 17 < x < 17 + (y - 15) * 0.55 and y < 28 - (x - 17) * 0.6 and colour(ramp[int(x) % 3 == 0])
        wave = math.sin((x - 17) * 0.55 - phase) * min(1, (x - 17) / 5)
        return 17 < x < 30 and abs(y - 12 - wave * 1.3) < 4.8 - (x - 17) * 0.33 and colour(ramp[wave > 0.3])

    return outline(paint(32, 32, pixel), "K", "K")


def star(side, turn=0, squeeze=1):
    """A five-pointed star."""

    def pixel(x, y):
        u, v = (x - side / 2) / squeeze, y - side / 2 - 0.5
        angle = abs((math.atan2(u, -v) - turn + math.pi / 5) % (math.tau / 5) - math.pi / 5)
        reach, outer = math.hypot(u, v), side / 2 - 0.4
        if reach * math.sin(angle) < (outer - reach * math.cos(angle)) * 0.56:
            return colour("W" if math.hypot(u + 1, v + 1) < side / 9 else "Y" if u + v < side / 9 else "y")

    return outline(paint(side, side, pixel), "o", "R")


def things():
    """Each class's tile: its frames, and the milliseconds of each."""
    slime = grids(SLIME, dict(zip(SLIME_COLOURS[0], SLIME_COLOURS[1])))
    return [
        ("Start", [cell(fox()["idle"].frames[0], -1)], 0),
        ("Coin", [cell(coin, 4) for coin in grids(COIN)], 130),
        ("Walker", [cell(frame, up) for frame, up in zip(slime, (0, 0, 2, 1))], 140),
        ("Flyer", [cell(frame, 2) for frame in grids(BEE)], 60),
        ("Flyer", [cell(outline(frame.crop((-1, -1, 15, 9)), "p", "K"), 1) for frame in grids(BAT)], 90),
        ("Crate", [cell(crate())], 0),
        ("Lift", [cell(lift(), 8)], 0),
        ("Spring", [cell(grid(SPRING))], 0),
        ("Checkpoint", [flag("hg")], 0),
        ("Sign", [cell(grid(SIGN))], 0),
        ("Goal", [cell(star(22, squeeze=s), 6 + up) for s, up in zip((1, 1, 1, 0.7, 0.3, 0.7), (0, 1, 2, 3, 2, 1))], 130),
    ]


def sprites():
    """What the game's code draws."""
    return fox() | {
        "flag": Clip([flag("rR", phase * math.tau / 6) for phase in range(6)], 90, (16, 32)),
        "dust": Clip(puff(12), 50, once=True),
        "puff": Clip(puff(24, "Pp"), 60, once=True),
        "sparkle": Clip(sparkle(), 60, once=True),
        "coin": Clip(grids(COIN)),
        "heart": Clip([heart()]),
    }
