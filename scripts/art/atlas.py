"""Packs named clips into one picture, with a JSON file in Aseprite's array form."""

import json
from typing import NamedTuple

from draw import blank

WIDTH = 256


class Clip(NamedTuple):
    frames: list
    # For each frame.
    ms: int = 110
    # In pixels from a frame's top left. Without one, the middle.
    pivot: tuple = None
    once: bool = False


def save_atlas(clips, path):
    """Writes `path` as .png and .json. A clip's first frame has the clip's name."""
    frames, tags, placed, x, y, tallest = [], [], [], 0, 0, 0
    for name, clip in clips.items():
        tags.append({"name": name, "from": len(frames), "to": len(frames) + len(clip.frames) - 1})
        if clip.once:
            tags[-1]["repeat"] = "1"
        for index, image in enumerate(clip.frames):
            if x + image.width > WIDTH:
                x, y, tallest = 0, y + tallest, 0
            pivot_x, pivot_y = clip.pivot or (image.width // 2, image.height // 2)
            frames.append({
                "filename": f"{name} {index}" if index else name,
                "frame": {"x": x, "y": y, "w": image.width, "h": image.height},
                "duration": clip.ms,
                "pivot": {"x": pivot_x / image.width, "y": pivot_y / image.height},
            })
            placed.append((image, (x, y)))
            x, tallest = x + image.width, max(tallest, image.height)
    picture = blank(WIDTH, y + tallest)
    for image, corner in placed:
        picture.paste(image, corner)
    picture.save(path.with_suffix(".png"), optimize=True)
    lines = lambda items: ",\n".join(f"  {json.dumps(item)}" for item in items)
    meta = f'{{"image": "{path.stem}.png", "frameTags": [\n{lines(tags)}\n]}}'
    path.with_suffix(".json").write_text(f'{{"frames": [\n{lines(frames)}\n], "meta": {meta}}}\n')
