"""Times the yardstick's workloads with their data on a GPU, and checks every result."""

import argparse
import importlib
import math
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from harness import WORKLOADS, Case, fault, median_seconds, storage_fault

COPIED_BYTES = 1 << 30
# Importing OpenCV changes the library path, which would hide the machine's OpenCL from Java.
ENVIRONMENT = dict(os.environ)


def time_lockstep(command: list[str], cases: dict[str, Case], explains: bool) -> dict[str, list[float]]:
    """Seconds for each workload; and for each memory-bound kernel, seconds and bytes."""
    with tempfile.TemporaryDirectory() as folder:
        for name, case in cases.items():
            Path(folder, name).mkdir()
            for key, value in case.inputs.items():
                np.save(Path(folder, name, key), value)
        lines = subprocess.run([*command, folder, *cases], stdout=subprocess.PIPE, text=True, check=True,
                               env=ENVIRONMENT).stdout
        for name, case in cases.items():
            result = np.load(Path(folder, name, "out.npy"))
            if problem := storage_fault(case, result) or fault(case, result):
                sys.exit(f"Lockstep's {name} is wrong: {problem}")
            if explains:
                print(name, Path(folder, name, "plan.txt").read_text(), sep=": ")
    return {name: list(map(float, numbers)) for name, *numbers in map(str.split, lines.splitlines())}


def time_peer(name: str, case: Case, runs: list, budget: float) -> float | None:
    """The fastest of a peer's ways. A wrong one stops the run: dropping it would flatter Lockstep."""
    for run in runs:
        result = run()
        if problem := fault(case, result.get() if hasattr(result, "get") else result):
            sys.exit(f"a peer's {name} is wrong: {problem}")
    return min((median_seconds(run, budget) for run in runs), default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="workload or group names (default: all)")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the element count")
    parser.add_argument("--budget", type=float, default=0.2, help="seconds of timing for each peer")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--explain", action="store_true", help="show Lockstep's plans")
    split = sys.argv.index("--")
    args = parser.parse_args(sys.argv[1:split])

    # JAX would take most of the device's memory for itself.
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    peers = importlib.import_module("gpu_peers")
    chosen = [w for w in WORKLOADS if not args.only or {w.name, w.group} & set(args.only)]
    with ThreadPoolExecutor() as pool:
        cases = dict(pool.map(lambda w: (w.name, w.build(np.random.default_rng(1), args.scale)), chosen))
    ours = time_lockstep(sys.argv[split + 1:], cases, args.explain)

    ratios: dict[str, list[float]] = {"CuPy": [], "JAX": []}
    for name, case in cases.items():
        [seconds] = ours.pop(name)
        row = f"{name:16} Lockstep {seconds * 1e3:7.3f} ms"
        for peer, runs in ({} if args.alone else peers.ways(name, case)).items():
            if theirs := time_peer(name, case, runs, args.budget):
                ratios[peer].append(theirs / seconds)
                row += f"   {peer} {theirs * 1e3:7.3f} ms {theirs / seconds:6.2f}x"
        print(row, flush=True)
    for peer, each in ratios.items():
        if each:
            print(f"against {peer}: mean {math.exp(statistics.fmean(map(math.log, each))):.2f}x over {len(each)}")

    copy = 2 * COPIED_BYTES / median_seconds(peers.copy(COPIED_BYTES), args.budget)
    print(f"the device copies at {copy / 1e9:.0f} GB/s")
    for name, (seconds, moved) in ours.items():
        print(f"{name:16} {moved / seconds / 1e9:5.0f} GB/s {moved / seconds / copy:5.0%}")


main()
