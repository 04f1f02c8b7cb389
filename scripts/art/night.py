"""The horde's creatures, spells and meadow."""

import math

from atlas import Clip
from bursts import heart, puff
from creatures import SLIME_COLOURS, slime_hop
from draw import blank, grid, grids, noise, outline, paint, put, shadow, stand
from heroes import witch
from landscape import mix
from palette import colour
from things import BAT, star

GHOST = """
...GGGGG... ...GGGGG...
..GWWWWCG.. ..GWWWWCG..
.GWWWWWWCG. .GWWWWWWCG.
.GWWKWWKCG. .GWWKWWKCG.
GWWWKWWKWCG .GWWKWWKCG.
GCWWWWWWWCG GWWWWKKWWCG
.GWWWKKWCG. GCWWWKKWCcG
.GWWWWWCcG. .GWWWWWCcG.
.GCWCCWCcG. .GCCWCCWcG.
.GcGcGGcGG. .GGcGGcGcG.
..G.G..G... ...G..G.G..
"""

TOADSTOOL = """
.......rrrrrrrr.......
....rroooWWrrrrrrr....
..rrooooWWWWrrrWWrrr..
.roWWooorWWrrrWWWWrrR.
.oWWWWorrrrrrrrWWrrrR.
rorWWrrrrrWWrrrrrrrRRR
rrrrrrrrrrWWrrrrrRRRRR
.RRRRRRRRRRRRRRRRRRRR.
.....ttttttttttww.....
.....SKKSSSSKKstw.....
...SSSSKKSSKKSstwtt...
..SS.SSKYSSKYSstw.tt..
.....SSSSSSSSSstw.....
.....SSSKKKKSsstw.....
.....SSKWKKWKsttw.....
......ssssssttww......
"""

FEET = """
ttw....tww ttw....tww ttw....tww
tww....www tww....... .......www
"""

GEM = """
..NN.. ..NN..
.NCcN. .NWCN.
NCWcbN NWWCcN
NcccbN NCCccN
NccbBN NcccbN
.NbBN. .NcbN.
..NN.. ..NN..
"""

BOLT = """
.....bccCC.. ......bcCC..
B.bbccCWWWC. .Bb.bcCWWWC.
.BbccCWWWWWC BbbccCWWWWWC
..b.ccCWWWC. B..bbcCWWWC.
......bcCC.. .....bccCC..
"""

BOOT = """
.DDDDD....
.DssstD...
.DwwwdD...
.DwtwdD...
.DwtwdDDD.
.DwwwwwttD
DwwwwwwwwD
DDDDDDDDDD
"""

FLASK = """
..DDDD..
..DwtD..
..KCCK..
.KCWCCK.
KCWCCCcK
KpPppmmK
KpppmmMK
.KmmmMK.
..KKKK..
"""

HOURGLASS = """
DDDDDDDD
DttttwwD
.KCYYcK.
..KYyK..
...KK...
..KCcK..
.KCYycK.
DttttwwD
DDDDDDDD
"""


def toadstool(feet, bob):
    body = put(put(blank(28, 26), grids(FEET)[feet], 9, 21), grid(TOADSTOOL), 3, 5 + bob)
    return put(shadow((28, 26), 14, 23, 11, 3), outline(body, "D", "D"))


def blast(side=64):
    """A ball of fire that burns out from its middle."""

    def frame(share):
        def pixel(x, y):
            u, v = x - side / 2, y - side / 2
            ragged = 1 + 0.08 * math.sin(math.atan2(v, u) * 9 + share * 5)
            reach = math.hypot(u, v) / (side * 0.46 * ragged * (0.55 + 0.45 * share**0.5))
            if share**1.5 * 1.02 - 0.05 < reach < 1:
                return colour("WWYyorR"[min(6, int(reach * 3.6 + share * 3))])

        return paint(side, side, pixel)

    return [frame(index / 5.6) for index in range(6)]


def ring(side):
    def pixel(x, y):
        reach = math.hypot(x - side / 2, y - side / 2) / side
        return 0.22 < reach < 0.43 and colour("W" if reach > 0.34 else "c")

    return outline(paint(side, side, pixel), "B", "N")


def meadow():
    """Grass by moonlight. It repeats both ways."""
    side = 256

    def smooth(x, y, cells):
        u, v = x / side * cells, y / side * cells
        at = lambda i, j: noise((int(u) + i) % cells, (int(v) + j) % cells, cells)
        s, t = (share * share * (3 - 2 * share) for share in (u % 1, v % 1))
        return (at(0, 0) * (1 - s) + at(1, 0) * s) * (1 - t) + (at(0, 1) * (1 - s) + at(1, 1) * s) * t

    def pixel(x, y):
        level = int((smooth(x, y, 4) * 0.7 + smooth(x, y, 16) * 0.3) * 4 + noise(x, y // 2) * 0.35)
        column, row = x // 8, y // 8
        blade = (int(x % 8 - 4 * noise(column, row, 1)), int(y % 8 - 4 * noise(column, row, 2)))
        tuft = noise(column, row, 3) > 0.72 and blade in ((1, 1), (2, 2), (3, 1), (2, 3))
        return mix("1", "2", min(1, level * 0.17 + 0.4 * tuft))

    return paint(side, side, pixel)


def sprites():
    low = (8, 11)
    return witch() | {
        "green slime": Clip(slime_hop(SLIME_COLOURS[0]), 130, low),
        "blue slime": Clip(slime_hop(SLIME_COLOURS[2]), 130, low),
        "pink slime": Clip(slime_hop(SLIME_COLOURS[1]), 130, low),
        "bat": Clip([stand(frame, 4, 4) for frame in grids(BAT, {"M": "K", "m": "G", "p": "g"})], 80, low),
        "ghost": Clip([stand(grids(GHOST)[up % 2], 4.5, 1 + (0, 1, 2, 1)[up]) for up in range(4)], 170, low),
        "toadstool": Clip([toadstool(1, 0), toadstool(0, 1), toadstool(2, 0), toadstool(0, 1)], 170, (14, 17)),
        "gem": Clip([grids(GEM, dict(zip("NBbcC", "RroyY")))[lit] for lit in (0, 0, 0, 1)], 150),
        "heart": Clip([heart()]),
        "bolt": Clip(grids(BOLT), 50),
        "star": Clip([star(15, turn * math.tau / 20) for turn in range(4)], 50),
        "meteor": Clip([blast(14)[1]]),
        "blast": Clip(blast(), 55, once=True),
        "puff": Clip(puff(13, "gG"), 55, once=True),
        "ring": Clip([ring(14)]),
        "boot": Clip([grid(BOOT)]),
        "flask": Clip([grid(FLASK)]),
        "hourglass": Clip([grid(HOURGLASS)]),
    }
