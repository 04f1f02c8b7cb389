"""The chart of the race."""

import matplotlib
from matplotlib.figure import Figure

# Text stays text, and the same figures give the same file.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "quadrille", "font.size": 11})


def peers(rows, path):
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    places = range(len(rows))
    column = lambda key: [row[key] for row in rows.values()]
    axes.barh(list(rows), column("ratio"), color="#8fc1e3", label="median")
    rounds = [(ratio, place) for place, each in enumerate(column("rounds")) for ratio in each]
    axes.scatter(*zip(*rounds), s=10, color="#0b4f7c", label="each round", zorder=3)
    axes.scatter(column("target"), places, marker="|", s=300, color="#d55e00", label="aim", zorder=4)
    axes.axvline(1, color="#666666", linewidth=1)
    axes.invert_yaxis()
    axes.set_xlabel("times as fast as the fastest peer")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False, labelspacing=1)
    figure.savefig(path, metadata={"Date": None})
