"""Four-frame loops in 16x16 cells, with the ground at (8, 14). Profiles face right."""

from draw import grids, sheet, stand

# Rest, squash, leap and fall, in green.
SLIME = """
.............. .............. .....2222..... ..............
.............. .............. ....277762.... .....2222.....
.....2222..... .............. ...2WW76662... ...22777622...
...22777622... .............. ..27W7666651.. ..27WW766662..
..27WW766662.. ....222222.... ..27K6666K51.. ..27W7666651..
.27W766666651. ..2277776622.. ..26K6RR6K51.. .2766K6666K51.
.2766K6666K51. .27WW76666651. ..2p66rr6p51.. .2666K6RR6K51.
.2666K6RR6K51. 27766666666551 ..2566666541.. .256p66rr6p41.
.256p66rr6p41. 2566KK6RR6KK41 ..2455555441.. ..2566666541..
.145555555441. 145p5666555p41 ...14444441... ...14555441...
..1111111111.. .111111111111. ....111111.... ....111111....
"""

# What stands in for each of "124567p" in the green, pink, blue and gold slimes.
SLIME_COLOURS = ["124567p", "MMmppPr", "NNBbcCP", "ddoyyYr"]

CHICK = """
......ww.... ......ww.... ......ww.... ......ww....
....wwYYw... ....wwYYw... ....wwYYw... ....wwYYw...
...wYWYYYw.. ...wYWYYYw.. ...wYWYYYw.. ...wYWYYYw..
...wYYYKYoo. ...wYYYKYoo. ...wYYYKYoo. ...wYYYKYoo.
.wwwYYYKYor. .wwwYYYKYor. .wwwYYYKYor. .wwwYYYKYor.
.wYYYYoYYd.. .wYoyYoYYd.. .wYYYYoYYd.. .wYoyYoYYd..
.wYoYyYYyd.. .wYyoyYYyd.. .wYoYyYYyd.. .wYyoyYYyd..
..wyooYyyd.. ..wyYYYyyd.. ..wyooYyyd.. ..wyYYYyyd..
...dddddd... ...dddddd... ...dddddd... ...dddddd...
...rr..rr... .....r.rr... ....rrrr.... ...rr.r.....
"""

BUNNY = """
.......GG.GG.. .............. ....GG.GG..... ......GG.GG...
......GWPGWG.. .....GG.GG.... ...GWPGWWG.... .....GWPGWG...
......GWPGWG.. ....GWPGWWG... ....GWPGWWGG.. .....GWPGWWG..
......GWPGWG.. .....GWPGWGG.. .....GWWWWWWG. .GG...GWPGWG..
......GWWWWWG. ......GWWWWWG. .GG.GGGWWWKWG. GWWGGGGWWWWWG.
....GGGWWWKWG. ......GWWWKWG. GWWGWWWWWWKWpG GWhWWWWWWWKWG.
.GGGWWWWWWKWpG .GGGGGWWWWKWpG GWhWWWWWWPWWG. .GWWWWWWWWKWpG
GWWhWWWWWPWWG. GWWhWWWWWPWWG. .GWWWWWWhWhG.. .GhWhWWWWPWWG.
GWhhWWhWWhGG.. GWhhWWhWWhGG.. .GhWhhhhGGWWG. .GWWGhhWWhGG..
.GGhWWWhGWG... .GGhWWWhWWWG.. GWWhGGGG..GG.. ..GG.GGGWWG...
...GGGGGGGG... ...GGGGGGGG... .GGG.......... ........GG....
"""

CRAB = """
.R.R......R.R. .............. .R.R.......... ..........R.R.
RoRoR....RoRoR ..RR......RR.. RoRoR.....RR.. ..RR.....RoRoR
RyorR....RyorR .RyoR....RyoR. RyorR....RyoR. .RyoR....RyorR
.RrR.RRRR.RrR. .RorRRRRRRorR. .RrR.RRRRRorR. .RorRRRRR.RrR.
..RRRyyooRRR.. ..RRRyyooRRR.. ..RRRyyooRRR.. ..RRRyyooRRR..
..RoyKoooKrR.. ..RoyKoooKrR.. ..RoyKoooKrR.. ..RoyKoooKrR..
.RRooKoooKrRR. RRRooKoooKrRR. .RRooKoooKrRR. .RRooKoooKrRRR
R.RRrrrrrrRR.R ..RRrrrrrrRR.R R.RRrrrrrrRR.R R.RRrrrrrrRR..
..R.RRRRRR.R.. .R..RRRRRRR... ..R.RRRRRR.R.. ...RRRRRRR..R.
"""

BEE = """
..CC.CC... .......... .......... ..........
..CWWCW... .CCC.CC... .......... ..CC.CC...
...CWW.... ..CWWWC... CCWW...... ..CWWWC...
..DDDDDD.. ..DDDDDD.. .CWWWDDD.. ..DDDDDD..
.DYDYDYYD. .DYDYDYYD. .DYDYDYYD. .DYDYDYYD.
DDyDyDYKYD DDyDyDYKYD DDyDyDYKYD DDyDyDYKYD
.DoDoDyyD. .DoDoDyyD. .DoDoDyyD. .DoDoDyyD.
..DDDDDD.. ..DDDDDD.. ..DDDDDD.. ..DDDDDD..
"""

BUTTERFLY = """
.MM......MM. ............ ............ ............
MWPM....MPWM ..MM....MM.. ....M..M.... ..MM....MM..
MPPpM..MpPPM .MWPM..MPWM. ...MPMMPM... .MPPM..MPPM.
MpPPpDDpPPpM .MPPpDDpPPM. ...MPDDPM... .MWPpDDpPWM.
.MppmDDmppM. ..MpmDDmpM.. ...MpDDpM... .MppmDDmppM.
..MYpDDpYM.. ..MYpDDpYM.. ....MDDM.... ..MMpDDpMM..
..MppMMppM.. ...MMMMMM... ....MMMM.... ..MYpMMpYM..
...MM..MM... ............ ............ ...MM..MM...
"""


def loop(text, shadow_radius, lifts, swap=None):
    """The frames of `text`, each raised by its lift above a shadow that shrinks to match."""
    return [
        stand(body, shadow_radius - 0.3 * lift, lift)
        for body, lift in zip(grids(text, swap), lifts)
    ]


def slime_hop(colours):
    return loop(SLIME, 7, (0, 0, 3, 2), dict(zip(SLIME_COLOURS[0], colours)))


def slime():
    return slime_hop(SLIME_COLOURS[0])[0]


def slimes():
    return sheet(*map(slime_hop, SLIME_COLOURS))


def chick():
    return sheet(loop(CHICK, 5, (0, 1, 0, 1)))


def bunny():
    return sheet(loop(BUNNY, 6.5, (0, 0, 3, 1)))


def crab():
    return sheet(loop(CRAB, 6.5, (0, 0, 0, 0)))


def bee():
    return sheet(loop(BEE, 4.5, (5, 6, 6, 5)))


def butterfly():
    return sheet(loop(BUTTERFLY, 4.5, (5, 6, 7, 6)))
