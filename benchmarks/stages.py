"""Run stages of a trainer recipe, each in its own process, and print its time and peak memory.

    python benchmarks/stages.py STAGE[,STAGE...] RECIPE --out DIR --data DATA [--set KEY=VALUE]

Memory and CPU time are sums over the stage's processes. Memory is read from /proc, so this needs
Linux.
"""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path


def peak_mb(pid: int) -> int:
    """The peaks so far of a process and its living descendants, added up."""
    with suppress(OSError, IndexError):  # it has just ended
        own = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own // 1024 + sum(peak_mb(int(child)) for child in children)
    return 0


def cpu_seconds() -> float:
    """The time used by the stages that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for stage in sys.argv[1].split(","):
        began, used, peak = time.monotonic(), cpu_seconds(), 0
        run = subprocess.Popen([sys.executable, "-m", "coherlint_trainer", stage, *sys.argv[2:]])
        while run.poll() is None:
            peak = max(peak, peak_mb(run.pid))
            time.sleep(0.2)
        if run.returncode:
            sys.exit(run.returncode)
        times = {"seconds": round(time.monotonic() - began), "cpu": round(cpu_seconds() - used)}
        print(json.dumps({"stage": stage, **times, "peak_mb": peak}), flush=True)


if __name__ == "__main__":
    main()
