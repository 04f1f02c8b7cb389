"""The project's colours, each under the character that stands for it in a pixel grid.

Ramps run from dark to light, and from cool to warm as they do.
"""

HEX = {
    # Ink and white
    "K": "2e2445", "W": "fffbf0",
    # Leaf
    "1": "1d434b", "2": "25624f", "3": "378251", "4": "57a352",
    "5": "82c158", "6": "aed967", "7": "dff08f",
    # Water
    "N": "2b4687", "B": "3878c2", "b": "429fd1", "c": "79d5de", "C": "c6f3ec",
    # Wood and sand
    "D": "4f2f3e", "d": "7a4843", "w": "a86f4c", "t": "d2a06b", "s": "ebcb8e", "S": "f7e2a9",
    # Fire
    "R": "9c334b", "r": "d9524c", "o": "f08945", "y": "fbbf4b", "Y": "ffe87f",
    # Blossom
    "M": "7d3a73", "m": "c25b93", "p": "ee8bb0", "P": "fdc3cf",
    # Stone
    "G": "555478", "g": "8688a6", "h": "bcc0d0",
}

CLEAR = (0, 0, 0, 0)


def colour(key, alpha=255):
    """The RGBA of a palette character."""
    return (*bytes.fromhex(HEX[key]), alpha)


def shade(ramp, light):
    """The colour of a ramp, such as "23456", for a light level from 0 to 1."""
    return colour(ramp[max(0, min(len(ramp) - 1, int(light * len(ramp))))])


SEA = colour("b")
