"""Twelve small props in 16x16 cells, each standing at (8, 14)."""

from draw import grid, put, sheet, stand

BUSH = """
.....2222.....
...22566522...
..2566655541..
..2565545441..
.245544356541.
25665435654431
25554434544331
24443333443321
13433233333221
.123222232221.
..1111111111..
"""

BERRIES = """
..............
..............
........Pr....
...Pr...rR....
...rR.........
..........Pr..
......Pr..rR..
..Pr..rR......
..rR..........
..............
..............
"""

ROCK = """
...GGGGG......
..GWWWhhGG....
..GWhhhhhgK...
.GhhhhhhgGK...
.GhghhggGGGK..
GhggggggGGKKK.
GggGgggGGKWhgK
G54ggggGGKhgGK
.343gGGGGKgGGK
..KKKKKKKKKKK.
"""

STUMP = """
...dddddd...
..dSSssssD..
.dSsttttstD.
.dsstsststD.
.dwssssttdD.
.dtwwwwdddD.
.dtwdwwdDdD.
dtwwdwdddddD
DDDwwdDDddDD
...DDD..DD..
"""

MUSHROOMS = """
..RRRR......
.RoWorR.....
RoorrWrR....
RWrrrrrR....
RrrWrRRR.RR.
.DDDDDD.RoWR
..dWsD.RWrrR
..dWsD..DsD.
...DD...DDD.
"""

TUFT = """
....7.....
.7..6...6.
.6..64.65.
.46.54.54.
..5454453.
6.4443436.
.4333333..
"""

# Petals are X (light), x and z (dark), around a heart of O.
FLOWERS = """
......Xx....
.....XOOx...
.Xx..xOOz...
XOOx..zz....
xOOz..3..Xx.
.zz..63.XOxz
..3...3..zz.
.436..34.3..
..33..3.43..
"""

SHELL = """
..mmmm..
.mWPWPm.
mWPWPWpm
mWpWpPpm
.mPpPpm.
..mPpm..
.mmmmmm.
"""

STARFISH = """
....r....
...ryr...
rrrryorrR
ryyyYoooR
.roooooR.
..royoR..
.rooRooR.
.roR.RoR.
.RR...RR.
"""

CRYSTAL = """
.....BB.....
....BWCB....
...BWWccN...
...BWCccN...
...BWCcbN.B.
.B.BCCcbNBCN
BWBBCCcbBWcN
BWcBCWcbBCbN
BCcBCccbBcbN
.BcbBccBcbN.
.BcbBcbBbBN.
.GhgGNNGhgK.
..KKKKKKKK..
"""


def flowers(colours):
    return stand(grid(FLOWERS, dict(zip("XxzO", colours))), 5)


def props():
    return sheet([
        stand(grid(BUSH), 7.6),
        stand(put(grid(BUSH), grid(BERRIES)), 7.6),
        stand(grid(ROCK), 7.4),
        stand(grid(STUMP), 7.4),
        stand(grid(MUSHROOMS), 7),
        stand(grid(TUFT), 4),
        flowers("rrRY"),
        flowers("YYyo"),
        flowers("cBBW"),
        stand(grid(SHELL), 5),
        stand(grid(STARFISH), 0),
        stand(grid(CRYSTAL), 7),
    ])
