"""Six trees in 32x48 cells, each meeting the ground at (16, 44)."""

import math

from draw import blank, grid, noise, outline, paint, put, shadow, sheet
from palette import colour, shade

SIZE = (32, 48)

TRUNK = """
..DddDDddD..
..DdddddDD..
...DddddD...
...DddddD...
...DwdddD...
...DwwddD...
...DtwwdD...
...DtwddD...
...DwdwdD...
..DtwdwddD..
.DtwwwwdddD.
.DDDwdDDdDD.
....DD..D...
"""

PALM_CROWN = """
..................333...........
........3333....3366633.........
......33666633.366555663........
.....3665555663655444452........
....365544445535543322442.......
....354322334454432...222.......
....3422.33334443333333.........
....22.3366663443666666333......
.....33665555564655555566633....
....3665544445545444444555663...
...365544333344444333334445562..
..36544322233553354322223344452.
..3543222.3655422455422.2233442.
.35432...36543dDDd345522...2342.
.3432...36543dwtDwt234552...242.
.342....35432DdwDdwD23452....22.
.32....354322.DDdDD..23452......
..2....35322..........2342......
.......3432...........2342......
.......342.............232......
........22..............2.......
"""

# A crown is a list of leafy lobes, as (x, y, radius), from back to front.
ROUND = [(16, 12, 7), (8.5, 16, 6), (23, 16, 6), (7, 24, 5.2), (25, 24, 4.8),
         (16, 20, 6.5), (22, 28, 5.5), (11, 28, 5.8)]
TALL = [(16, 8, 6), (11, 14, 6), (21, 15, 6), (8, 22, 5.5), (24, 23, 5.5),
        (15, 19, 6), (11, 28, 5), (20, 27, 6)]
WIDE = [(12, 13, 6.5), (21, 14, 6), (6.5, 21, 5), (24.5, 21, 5), (16, 20, 7),
        (9, 27, 5.5), (23, 27, 5.5), (16, 28, 4.5)]


def crown(lobes, ramp, seed):
    """Lobes covered in small tufts of leaves, each tuft one colour, lit from the top left."""
    image = blank(*SIZE)
    tuft = [(0, 0), (-1, 0), (1, 0), (0, -1), (-1, -1), (0, 1), (1, 1)]
    for centre_x, centre_y, radius in lobes:

        def light(x, y):
            across, down = (x - centre_x) / radius, (y - centre_y) / radius
            lobe = 0.88 - 0.52 * math.hypot(across + 0.35, down + 0.6)
            return lobe + 0.1 - (x - 16) * 0.011 - (y - 18) * 0.014

        def within(x, y, margin):
            return math.hypot(x - centre_x, y - centre_y) < radius - margin

        put(image, paint(*SIZE, lambda x, y: within(x, y, 0.4) and shade(ramp, light(x, y))))
        spots = [(x, y) for y in range(0, 48, 2) for x in range(y % 4, 32, 3) if within(x, y, 0.9)]
        levels = {spot: light(*spot) + 0.16 * (noise(*spot, seed) - 0.5) for spot in spots}
        for x, y in sorted(spots, key=levels.get):
            for dx, dy in tuft:
                image.putpixel((x + dx, y + dy), shade(ramp, levels[x, y]))
    return image


def rooted(radius):
    return put(shadow(SIZE, 17, 43.5, radius, 4.4), grid(TRUNK), 10, 32)


def broadleaf(lobes, ramp, edge, seed, dots=(), dot=""):
    leaves = outline(crown(lobes, ramp, seed), *edge)
    for x, y in dots:
        put(leaves, grid(dot), x, y)
    return put(rooted(13), leaves, 0, 1)


def pine():
    needles = blank(*SIZE)
    for top, bottom, spread in [(20, 37, 14.5), (13, 29, 12.5), (7, 21, 9.5), (2, 13, 6.5)]:

        def bough(x, y, drop=0):
            down = (y - drop - top) / (bottom - top)
            across = (x - 16) / spread
            fringe = (1.2, 0, -1, 0)[int(abs(x - 16)) % 4]
            hem = bottom - 3 * across**2 + fringe
            if down > 0 and abs(across) < 0.08 + 1.05 * down**1.1 and y - drop < hem:
                light = 0.12 + 0.45 * down - 0.45 * across / (down + 0.3) + 0.07 * fringe
                return shade("2345", light)

        def beneath(x, y):
            if bough(x, y, 2) and needles.getpixel((int(x), int(y)))[3]:
                return colour("1" if bough(x, y, 1) else "2")

        put(needles, paint(*SIZE, beneath))
        put(needles, paint(*SIZE, bough))
    return put(rooted(11), outline(needles, "2", "1"))


def palm():
    def bark(x, y):
        height = (44 - y) / 24
        across = x - 16 - 3 * math.sin(height * 3)
        if 0 < height < 1 and abs(across) < 2.3 - 0.8 * height:
            return shade("dwts", 0.6 - 0.17 * across - (0.3 if int(y) % 3 == 0 else 0))

    cell = put(shadow(SIZE, 18, 43.5, 10, 3.6), outline(paint(*SIZE, bark), "d", "D"))
    return put(cell, grid(PALM_CROWN), 0, 6)


def trees():
    petals = [(10, 11), (21, 13), (6, 21), (16, 19), (24, 24), (11, 27), (19, 28)]
    apples = [(18, 11), (9, 17), (22, 20), (13, 24), (20, 28)]
    return sheet([
        broadleaf(ROUND, "23456", "21", 1),
        broadleaf(TALL, "234567", "21", 2, apples, "or rR"),
        pine(),
        broadleaf(WIDE, "mmppPPW", "mM", 3, petals, "W"),
        broadleaf(ROUND, "RrooyY", "RD", 4),
        palm(),
    ])
