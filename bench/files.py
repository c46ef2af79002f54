"""Times reading and writing beside NumPy, on files in the page cache, and the command line."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent


def median_seconds(work, after=lambda: None, seconds=1.0):
    times, begun = [], time.perf_counter()
    while len(times) < 3 or time.perf_counter() - begun < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        after()
    return statistics.median(times)


def run(*command, **environment):
    return subprocess.run(command, check=True, capture_output=True, text=True,
                          env=os.environ | environment).stdout


def compare(name, array, peer, *files):
    """Lockstep's heap has room for twice the array, a young generation, and 32 MB."""
    theirs = median_seconds(peer, lambda: [file.unlink() for file in files[1:]])
    heap = f"-Xmx{2 * array.nbytes * 17 // 16 // 2**20 + 32}m"
    first, warm = map(float, run(ROOT / "bench/files", "--lockstep", *files,
                                 LOCKSTEP_OPTS=heap).split())
    print(f"| {name} | {files[0].stat().st_size / 1e6:.0f} | {first * 1e3:.0f} | {warm * 1e3:.3g} "
          f"| {theirs * 1e3:.3g} | {theirs / warm:.2f} |", flush=True)


def files(folder, rows):
    rng = np.random.default_rng(1)
    npy, csv, out = folder / "in.npy", folder / "in.csv", folder / "out.npy"
    x = rng.standard_normal((rows * 5, 10))
    np.save(npy, x)
    compare("read .npy", x, lambda: np.load(npy), npy)
    compare("write .npy", x, lambda: np.save(out, x), npy, out)
    for name, values, form in [("19 digits", x[:rows], "%.18e"), ("3 decimals", x[:rows], "%.3f"),
                               ("integers", (x[:rows] * 1e4).astype(int), "%d")]:
        np.savetxt(csv, values, form, ",")
        compare(f"read CSV, {name}", values,
                lambda kind=values.dtype: np.loadtxt(csv, kind, delimiter=","), csv)


def commands(folder):
    (folder / "small.csv").write_text("a,b\n" + "1,2.5\n" * 1000)
    (folder / "Peaks.java").write_text((ROOT / "README.md").read_text()
                                       .split("```java\n")[1].split("```")[0])
    for name in ("small.npy", "small.png"):
        run(ROOT / "lockstep", "convert", "--stretch", folder / "small.csv", folder / name)
    for verb, name in [("info", "small.npy"), ("info", "small.png"), ("info", "small.csv"),
                       ("run", "Peaks.java")]:
        seconds = median_seconds(lambda v=verb, n=name: run(ROOT / "lockstep", v, folder / n),
                                 seconds=2)
        print(f"lockstep {verb} {name}: {seconds:.2f} s")


with tempfile.TemporaryDirectory() as scratch:
    print("| File | MB | First, ms | Warm, ms | NumPy, ms | Ratio |")
    for count in map(int, sys.argv[1:] or ["100000", "1000000"]):
        files(Path(scratch), count)
    commands(Path(scratch))
