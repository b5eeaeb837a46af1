"""Plot the faults caught against the false alarms. This needs matplotlib.

coherlint-train catches bundled --data DATA | python benchmarks/plot_catches.py PLOT.svg
"""

import json
import sys

import matplotlib
from matplotlib.figure import Figure

MARKERS = "osD^vPX"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    result = json.load(sys.stdin)
    points = [point for point in result["curve"] if point["false_alarms"]]
    rates = [point["false_alarms"] for point in points]
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for family, marker in zip(points[0]["caught"], MARKERS, strict=False):
        caught = [point["caught"][family]["value"] for point in points]
        axes.plot(rates, caught, marker=marker, markersize=4, label=family)
    for level, point in result["sensitivities"].items():
        axes.axvline(point["false_alarms"], color="grey", linestyle=":")
        axes.text(point["false_alarms"], 101, level, ha="center", color="dimgrey")
    axes.set(xscale="log", ylim=(0, 100))
    axes.set(xlabel="False alarms per 1,000 words", ylabel="Faults caught, %")
    axes.set_xticks(rates, [f"{rate:.1g}" for rate in rates])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "coherlint"}):
        figure.savefig(sys.argv[1], metadata={"Date": None})


if __name__ == "__main__":
    main()
