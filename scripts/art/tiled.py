"""Writes the platformer's tilesets and levels as Tiled's files."""

from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from PIL import Image

from cliffs import DROP, PLANK, RISE, ROCKS, SPIKES, THEMES, TILES, UNDER_DROP, UNDER_RISE, tiles
from draw import noise, sheet
from things import things

# The first gid of each tileset.
GROUND, THINGS, PROPS, TREES, COTTAGE = 1, 101, 201, 221, 231
# Which of `things` a letter of a plan stands for.
LETTERS = dict(zip("PosbvcLmf?G", range(11)))


def add(parent, tag, **attributes):
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def describe(parent, **properties):
    node = add(parent, "properties")
    for name, value in properties.items():
        if isinstance(value, bool):
            add(node, "property", name=name, type="bool", value=str(value).lower())
        else:
            add(node, "property", name=name, **({"type": "object"} if isinstance(value, int) else {}), value=value)


def write(root, path):
    indent(root, " ")
    ElementTree(root).write(path, "UTF-8", xml_declaration=True)


def tileset(node, folder, name, image, width, height, **more):
    picture = Image.open(folder / image)
    columns = picture.width // width
    sizes = {"tilewidth": width, "tileheight": height, "tilecount": columns * (picture.height // height), "columns": columns}
    node.attrib |= {key: str(value) for key, value in {"name": name, **sizes, **more}.items()}
    add(node, "image", source=image, width=picture.width, height=picture.height)
    return node


def save_tilesets(folder):
    tiles().save(folder / "ground.png", optimize=True)
    root = tileset(Element("tileset", version="1.8"), folder, "ground", "ground.png", 16, 16)
    for index in range(TILES * len(THEMES)):
        kind = index % TILES
        tile = add(root, "tile", id=index, **({"type": "Spikes"} if kind == SPIKES else {}))
        shapes = lambda: add(tile, "objectgroup", draworder="index")
        if kind in (RISE, DROP):
            add(add(shapes(), "object", id=1, x=0, y=0), "polygon", points=f"0,16 {16 * (kind == RISE)},0 16,16")
        elif kind == SPIKES:
            describe(tile, sensor=True)
            add(shapes(), "object", id=1, x=2, y=11, width=12, height=5)
        elif PLANK <= kind < SPIKES:
            describe(tile, one_way=True)
            add(shapes(), "object", id=1, x=0, y=0, width=16, height=5)
        else:
            describe(tile, solid=True)
    brushes = add(root, "wangsets")
    for row, theme in enumerate(THEMES):
        brush = add(brushes, "wangset", name=theme, type="edge", tile=row * TILES)
        add(brush, "wangcolor", name="ground", color="#82c158", tile=-1, probability=1)
        for mask in range(1, 16):
            add(brush, "wangtile", tileid=row * TILES + mask, wangid=",".join(f"{mask >> bit & 1},0" for bit in range(4)))
    write(root, folder / "ground.tsx")

    sheet(*((frames * 6)[:6] for _, frames, _ in things())).save(folder / "things.png", optimize=True)
    root = tileset(Element("tileset", version="1.8"), folder, "things", "things.png", 32, 32, objectalignment="bottom")
    for row, (kind, frames, ms) in enumerate(things()):
        tile = add(root, "tile", id=row * 6, type=kind)
        if ms:
            animation = add(tile, "animation")
            for frame in range(len(frames)):
                add(animation, "frame", tileid=row * 6 + frame, duration=ms)
    write(root, folder / "things.tsx")


class Plan:
    """A level's rows of letters. Past its sides, top and bottom, the nearest cell goes on."""

    def __init__(self, text):
        screens = [[line.split() for line in part.strip().splitlines()] for part in text.strip().split("\n\n")]
        self.rows = ["".join(piece for screen in screens for piece in screen[y]) for y in range(len(screens[0]))]
        self.width, self.height = len(self.rows[0]), len(self.rows)
        if any(len(row) != self.width for row in self.rows):
            raise ValueError(f"the rows of this plan differ in length: {[len(row) for row in self.rows]}")

    def __call__(self, x, y):
        return self.rows[min(max(y, 0), self.height - 1)][min(max(x, 0), self.width - 1)]

    def cells(self):
        return [(x, y) for y in range(self.height) for x in range(self.width)]

    def tile(self, x, y):
        match self(x, y), self(x, y - 1):
            case "#", "<" | ">":
                return UNDER_RISE if self(x, y - 1) == "<" else UNDER_DROP
            case "#", _:
                mask = sum(1 << bit for bit, (u, v) in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)]) if self(x + u, y + v) in "#<>")
                return ROCKS[int(noise(x, y, 1) * 4)] if mask == 15 and noise(x, y) > 0.55 else mask
            case "=", _:
                return PLANK + (0 if self(x - 1, y) != "=" else 1 if self(x + 1, y) == "=" else 2)
            case letter, _:
                return {"<": RISE, ">": DROP, "^": SPIKES}.get(letter)

    def path(self, x, y):
        """How far the dashes to the right of a cell, or the bars above it, lead."""
        length = lambda mark, u, v: next(n for n in range(99) if self(x + u * (n + 1), y + v * (n + 1)) != mark)
        return length("-", 1, 0), -length("|", 0, -1)


def save_level(path, name, theme, backdrops, props, trees, signs, text):
    plan, signs, ids = Plan(text), iter(signs), iter(range(1, 10_000))
    root = Element("map", version="1.8", orientation="orthogonal", renderorder="right-down")
    root.attrib |= {"width": str(plan.width), "height": str(plan.height), "tilewidth": "16", "tileheight": "16", "infinite": "0"}
    # The backdrops lie as they are placed when the camera is in the bottom left corner.
    root.attrib |= {"parallaxoriginx": "160", "parallaxoriginy": str(plan.height * 16 - 90)}
    describe(root, title=name)
    add(root, "tileset", firstgid=GROUND, source="ground.tsx")
    add(root, "tileset", firstgid=THINGS, source="things.tsx")
    for first, image, width, height in [(PROPS, "props", 16, 16), (TREES, "trees", 32, 48), (COTTAGE, "cottage", 48, 48)]:
        tileset(add(root, "tileset", firstgid=first), path.parent, image, f"../playground/{image}.png", width, height, objectalignment="bottom")
    layer = lambda tag, name, **more: add(root, tag, id=len(root) - 5, name=name, **more)
    for image, y, across, down in [*backdrops, ("depths.png", plan.height * 16 - 48, 1, 1)]:
        picture = Image.open(path.parent / image)
        node = layer("imagelayer", image.split("/")[-1][:-4], offsetx=0, offsety=y, parallaxx=across, parallaxy=down, repeatx=1)
        add(node, "image", source=image, width=picture.width, height=picture.height)
    scenery, ground = layer("objectgroup", "Scenery"), layer("layer", "Ground", width=plan.width, height=plan.height)
    first = GROUND + list(THEMES).index(theme) * TILES
    gids = [[0 if plan.tile(x, y) is None else first + plan.tile(x, y) for x in range(plan.width)] for y in range(plan.height)]
    add(ground, "data", encoding="csv").text = "\n" + ",\n".join(",".join(map(str, row)) for row in gids) + "\n"
    placed, paths = layer("objectgroup", "Things"), layer("objectgroup", "Paths", visible=0)

    for x, y in sorted(plan.cells()):
        letter, foot = plan(x, y), {"x": x * 16 + 8, "y": y * 16 + 16}
        stand = lambda gid, width, height, sunk: add(scenery, "object", id=next(ids), gid=gid, x=foot["x"], y=foot["y"] + sunk, width=width, height=height)
        if letter == "T":
            stand(TREES + trees[int(noise(x, 1) * len(trees))], 32, 48, 4)
        elif letter == "H":
            stand(COTTAGE, 48, 48, 3)
        elif letter == "." and plan(x, y + 1) == "#" and noise(x, y, 2) > 0.6:
            stand(PROPS + props[int(noise(x, y, 3) * len(props))], 16, 16, 2)
        elif letter in LETTERS:
            thing = add(placed, "object", id=next(ids), gid=THINGS + 6 * LETTERS[letter], **foot, width=32, height=32)
            if letter == "P":
                thing.set("name", "Start")
            elif letter == "?":
                describe(thing, text=next(signs))
            elif letter in "bvL":
                line, (across, down) = add(paths, "object", id=next(ids), **foot), plan.path(x, y)
                add(line, "polyline", points=f"0,0 {across * 16},{down * 16}")
                describe(thing, path=int(line.get("id")))
    root.attrib |= {"nextlayerid": str(len(root) - 5), "nextobjectid": str(next(ids))}
    write(root, path)
