"""Wave glints, the glow and the cloud."""

import math

from draw import blank, grids, paint, put, sheet

WAVES = """
............ ............ ....cc...... ............
............ ...cc....... ..ccCCc...c. ....cc......
....ccc..... .cc..cc..... cc.....ccc.. ..cc..ccc...
............ ............ ............ ............
............ .......ccc.. ......cccc.. .........cc.
"""

# The cloud's puffs, as (x, y, radius).
PUFFS = [(26, 37, 22), (48, 27, 25), (74, 28, 26), (100, 34, 24), (52, 41, 22), (80, 41, 22)]


def smooth(level):
    level = max(0, min(1, level))
    return level * level * (3 - 2 * level)


def waves():
    cells = [put(blank(16, 16), glint, 2, 5) for glint in grids(WAVES)]
    image = sheet(cells)
    image.putalpha(image.getchannel("A").point(lambda alpha: alpha * 2 // 3))
    return image


def glow():
    def pixel(x, y):
        return (255, 255, 255, round(255 * smooth(1 - math.hypot(x - 16, y - 16) / 15.5) ** 1.5))

    return paint(32, 32, pixel)


def cloud():
    def pixel(x, y):
        density = sum(smooth(1 - math.hypot(x - u, y - v) / radius) for u, v, radius in PUFFS)
        return (255, 255, 255, round(255 * smooth(density * 1.35)))

    return paint(128, 64, pixel)
