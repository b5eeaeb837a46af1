"""Plot the faults that each rule catches against its noise. This needs matplotlib.

coherlint-train catches bundled --data DATA | python benchmarks/plot_catches.py PLOT.svg
"""

import argparse
import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

PANELS = {
    "Real slips": (("garbled", "grammar"), ("word lost, extra or moved", "wrong word")),
    "Planted breaks": (("garbled", "grammar", "truncated"), ("spliced", "remnant", "cut-off")),
    "Planted intruders": (("off-topic",), ("off-topic", "pasted", "stray")),
    "Planted disorder": (("out-of-order",), ("shuffled",)),
}
"""The rules whose noise counts in each, and the faults."""
TICKS = (0.01, 0.03, 0.1, 0.3, 1, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path)
    parser.add_argument("--harper", type=Path, help="the output of benchmarks/harper.py")
    parser.add_argument("--harper-noise", type=float, default=1, help="its findings' false share")
    arguments = parser.parse_args()
    result, figure = json.load(sys.stdin), Figure((8, 6), layout="constrained")
    harper = json.loads(arguments.harper.read_bytes()) if arguments.harper else {"caught": {}}
    for axes, (title, (rules, faults)) in zip(
        figure.subplots(2, 2).flat, PANELS.items(), strict=True
    ):
        points = [result["sensitivities"]["normal"], *result["curve"]]
        noise = [sum(point["noise"].get(rule, 0) for rule in rules) for point in points]
        for fault, marker in zip(faults, "os^", strict=False):
            caught = [point["caught"][fault]["value"] for point in points]
            (line,) = axes.plot(noise[1:], caught[1:], marker=marker, markersize=3, label=fault)
            if peer := harper["caught"].get(fault):
                place = harper["findings"] * arguments.harper_noise, peer["value"]
                axes.plot(*place, "X", color=line.get_color(), label=f"Harper: {fault}")
        axes.axvline(noise[0], color="grey", linestyle=":")
        axes.set(xscale="log", xlim=(0.005, 5), ylim=(0, 100), ylabel="Caught, %", title=title)
        axes.set_xlabel(f"Noise per 1,000 words: {', '.join(rules)}", fontsize="small")
        axes.set_xticks(TICKS, [*map(str, TICKS)])
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, fontsize="x-small")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "coherlint"}):
        figure.savefig(arguments.plot, metadata={"Date": None})


if __name__ == "__main__":
    main()
