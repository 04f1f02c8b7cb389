"""A half-timbered cottage in a 48x48 cell, with its base at (24, 45)."""

from draw import grid, noise, outline, paint, put, shadow
from palette import colour, shade

SIZE = (48, 48)

DOOR = """
..dddddd..
.dDDDDDDd.
dDBBNBBNDd
dDbBNbBNDd
dDbBNbBNDd
dDbBNbBNDd
dDbBNbBNDd
dDbBNbYNDd
dDbBNbBNDd
dDbBNbBNDd
dDBBNBBNDd
GhhhhhhhgG
GggggggggG
.GGGGGGGG.
"""

WINDOW = """
.ddddddd.
.dWYdYyd.
.dYYdyyd.
.ddddddd.
.dYydyod.
4p4W4p4r3
dtwwwwwwD
.DDDDDDD.
"""

CHIMNEY = """
GGGGGGGG
GhKKKKhK
GWhhhhgK
GGGGGGGK
.GhhgGK.
.GgGggK.
.GhghGK.
.GgggGK.
.RRRRRR.
"""

DORMER = """
.....RR.....
....RyoR....
...RyoorR...
..RyoDDrrR..
.RyoDssDrrR.
RyoDsddsDrrR
RRDSdWYdsDRR
..dSdYydsD..
..dSddddsD..
..RRRRRRRR..
"""


def wall(x, y):
    x, y = int(x), int(y)
    if not (7 <= x <= 40 and 26 <= y <= 43):
        return None
    if y >= 41:
        return colour("G" if (x + y % 2 * 2) % 5 == 0 else "hgg"[y - 41])
    if x in (7, 8, 39, 40) or y == 40:
        return colour("w" if x in (7, 39) and y > 29 else "d")
    return colour("t" if y < 30 else "s" if y < 31 else "S" if x > 28 or y > 37 else "W")


def roof(x, y):
    half_width = 16 + (y - 6) * 0.24
    if not (6 < y < 27 and abs(x - 24) < half_width):
        return None
    if y < 8:
        return colour("y" if y < 7 else "o")
    if y < 9:
        return colour("R")
    if x < 25.2 - half_width:
        return colour("o")
    course, down = divmod(int(y) - 9, 3)
    tile, across = divmod(int(x) + course % 2 * 2, 4)
    light = 0.72 - x * 0.005 - course * 0.025 + 0.25 * (noise(tile, course) - 0.5)
    seam = down == 2 if across else down == 1
    return shade("Rrro", light + 0.2 - (0.5 if seam else 0))


def cottage():
    cell = shadow(SIZE, 25.5, 43, 22.5, 5)
    put(cell, outline(paint(*SIZE, wall), "D", "D"))
    put(cell, outline(paint(*SIZE, roof), "R", "D"))
    put(cell, grid(CHIMNEY), 31, 2)
    put(cell, grid(DORMER), 18, 13)
    put(cell, grid(DOOR), 19, 32)
    put(cell, grid(WINDOW), 10, 32)
    return put(cell, grid(WINDOW), 29, 32)
