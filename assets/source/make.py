"""Writes every PNG in assets/playground. Needs Pillow."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

from cottage import cottage
from creatures import bee, bunny, butterfly, chick, crab, slime, slimes
from effects import cloud, glow, waves
from props import props
from terrain import terrain
from trees import trees

# Each function draws the file that has its name.
SHEETS = [
    terrain, waves, trees, props, cottage,
    slime, slimes, chick, bunny, crab, bee, butterfly,
    glow, cloud,
]

if __name__ == "__main__":
    folder = Path(__file__).resolve().parent.parent / "playground"
    folder.mkdir(exist_ok=True)
    for draw in SHEETS:
        draw().save(folder / f"{draw.__name__}.png", optimize=True)
