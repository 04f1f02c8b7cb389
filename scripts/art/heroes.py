"""The fox and the witch, put together from parts and then outlined. Both face right."""

from atlas import Clip
from draw import blank, grid, grids, outline, put, shadow

# Eyes open, shut, and hurt.
FOX_HEADS = """
.o.....o... .o.....o... ...........
.oo...oo... .oo...oo... oo......oo.
.oPoyyoPo.. .oPoyyoPo.. .oPoyyoPo..
oyyyyyooo.. oyyyyyooo.. oyKyyyooK..
oooKoooKo.. ooooooooo.. oooKoooKo..
WooKoooKoo. WoKKoooKKo. WoKoooooKo.
WWWooooWWWK WWWooooWWWK WWWooRRWWWK
.SWWWWWWS.. .SWWWWWWS.. .SWWWRRWS..
"""

# Arms down, back, forward, and up.
FOX_BODIES = """
.Bbbbbb.. .Bbbbbb.. .Bbbbbb.. dBbbbbb.d
.oooWWo.. .oooWWo.. .oooWWodd ooooWWoo.
.odoWWo.. ddooWWo.. .oooWWo.. .oooWWo..
.roooSr.. .roooSr.. .roooSr.. .roooSr..
"""

# Standing, four of a run, rising, and falling.
LEGS = """
..o..o... .oo..oo.. ..o.o.... .oo..o... ...oo.... ..o..odd. .oo..oo..
..dd.dd.. dd....dd. .dd.dd... dd...dd.. ...ddd... .dd...... .d....d..
"""

TAILS = """
WW..... ....... ....... .WW....
WWy.... WW..... ....... WWWy...
Syoo... WWyo... .Wyoo.. .Syoo..
.oooo.. Syoooo. WWyoooo .oooo..
.roooo. .rooooo WSoooor .roooo.
..rrroo ..rrror ..rrr.. ..rrroo
"""

WITCH_HATS = """
..Mmm........ .............
...mmmm...... .MMmmmm......
....mpmm..... ....mpmm.....
....mpmmM.... ....mpmmM....
...yyYyyyo... ...yyYyyyo...
mmmppmmmmmMM. mmmppmmmmmMM.
.MMMMMMMMMM.. .MMMMMMMMMM..
"""

WITCH = """
.oyySSyyS...c
.oySKSSKS..cW
ooySKSSKS...c
ooypSSSSp...w
.oMmmWWm....w
..mpmmmmmSSSw
.Mmpmmmmm...d
.MMmmmmMM...d
"""


def fox_pose(head=0, body=0, legs=0, tail=0, bob=0, lift=0):
    cell = blank(24, 20)
    put(cell, grids(TAILS)[tail], 3, 10 + bob - lift)
    put(cell, grids(LEGS)[legs], 8, 17 - lift)
    put(cell, grids(FOX_BODIES)[body], 8, 13 - lift)
    put(cell, grids(FOX_HEADS)[head], 8, 5 + bob - lift)
    return outline(cell, "D", "D")


def fox():
    foot = (12, 19)
    breath = [fox_pose(), fox_pose(), fox_pose(bob=1, tail=1), fox_pose(bob=1, tail=1)]
    run = [fox_pose(0, 1, 1, 2, lift=1), fox_pose(0, 0, 2, 1, bob=1), fox_pose(0, 2, 3, 2, lift=1), fox_pose(0, 0, 4, 1, bob=1)]
    return {
        "idle": Clip(breath * 2 + [fox_pose(head=1)] + breath[1:], 170, foot),
        "run": Clip(run, 85, foot),
        "jump": Clip([fox_pose(0, 1, 5, 2)], pivot=foot),
        "fall": Clip([fox_pose(0, 3, 6, 3), fox_pose(0, 3, 6, 0)], pivot=foot),
        "hurt": Clip([fox_pose(2, 3, 6, 3)], pivot=foot),
        "cheer": Clip([fox_pose(1, 3, 0, 0, bob=1), fox_pose(1, 3, 6, 3, lift=2), fox_pose(1, 3, 6, 0, lift=3), fox_pose(1, 3, 6, 3, lift=2)], pivot=foot),
    }


def witch_pose(legs=0, hat=0, lift=0):
    cell = blank(24, 24)
    put(cell, grids(LEGS, {"o": "G", "d": "K"})[legs], 8, 19 - lift // 2)
    put(cell, grid(WITCH), 6, 12 - lift)
    put(cell, grids(WITCH_HATS)[hat], 6, 5 - lift)
    # A pale rim keeps her apart from the crowd.
    return put(shadow((24, 24), 12, 21, 7, 2.5), outline(outline(cell, "K", "K"), "W", "C"))


def witch():
    waist = (12, 17)
    walk = [witch_pose(1, 1, 2), witch_pose(2, 0, 1), witch_pose(3, 1, 2), witch_pose(4, 0, 1)]
    return {
        "idle": Clip([witch_pose(lift=1), witch_pose(hat=1)], 400, waist),
        "walk": Clip(walk, 110, waist),
    }
