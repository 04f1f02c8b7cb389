"""Small drawing helpers that every sheet shares."""

import math

from PIL import Image

from palette import CLEAR, colour


def blank(width, height):
    return Image.new("RGBA", (width, height), CLEAR)


def paint(width, height, pixel):
    """An image of `pixel(x, y)`, sampled at pixel centres. None is transparent."""
    image = blank(width, height)
    image.putdata([pixel(x + 0.5, y + 0.5) or CLEAR for y in range(height) for x in range(width)])
    return image


def grid(text, swap=None):
    """An image from rows of palette characters. A dot is transparent; `swap` recolours."""
    rows = text.translate(str.maketrans(swap or {})).split()
    if len({len(row) for row in rows}) != 1:
        raise ValueError(f"the rows of this grid differ in length:\n{text}")
    image = blank(len(rows[0]), len(rows))
    image.putdata([CLEAR if key == "." else colour(key) for row in rows for key in row])
    return image


def grids(text, swap=None):
    """The images of several grids written side by side, with spaces between them."""
    rows = [line.split() for line in text.strip().splitlines()]
    return [grid("\n".join(column), swap) for column in zip(*rows)]


def put(image, part, x=0, y=0):
    """Lays `part` over `image` with its top left at (x, y), and returns `image`."""
    layer = blank(*image.size)
    layer.paste(part, (x, y))
    image.alpha_composite(layer)
    return image


def outline(image, lit, dark):
    """`image` with a one-pixel outline: `lit` on the top and left, `dark` elsewhere."""

    def solid(x, y):
        inside = 0 < x < image.width and 0 < y < image.height
        return inside and image.getpixel((int(x), int(y)))[3] > 0

    def pixel(x, y):
        if solid(x - 1, y) or solid(x, y - 1):
            return colour(dark)
        if solid(x + 1, y) or solid(x, y + 1):
            return colour(lit)

    return put(paint(*image.size, pixel), image)


def shadow(size, centre_x, centre_y, radius_x, radius_y):
    """An image of `size` that holds a translucent oval with a fainter rim."""

    def pixel(x, y):
        reach = math.hypot((x - centre_x) / radius_x, (y - centre_y) / radius_y)
        if reach < 1:
            return colour("1", 72 if reach < 0.8 else 44)

    return paint(*size, pixel)


def stand(body, shadow_radius, lift=0):
    """A 16x16 cell with `body` centred, `lift` pixels above its shadow at (8, 14)."""
    cell = shadow((16, 16), 8.5, 14, shadow_radius, 2) if shadow_radius else blank(16, 16)
    return put(cell, body, 8 - body.width // 2, 15 - body.height - lift)


def sheet(*rows):
    """Rows of equal cells, packed without padding."""
    width, height = rows[0][0].size
    image = blank(width * len(rows[0]), height * len(rows))
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            image.paste(cell, (x * width, y * height))
    return image


def noise(*keys):
    """A repeatable number from 0 to 1 for some integers."""
    state = 0x9E3779B9
    for key in keys:
        state = (state ^ int(key)) * 0x85EBCA6B & 0xFFFFFFFF
        state = (state ^ state >> 15) * 0xC2B2AE35 & 0xFFFFFFFF
        state ^= state >> 13
    return state / 2**32
