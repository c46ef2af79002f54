"""Times 100 heat steps with Dask's map_overlap, at the best of some chunk sizes and halo depths."""

import sys
import time

import dask.array as da
import numpy as np

STEPS = 100


def stepped(u: np.ndarray, steps: int) -> np.ndarray:
    """Each step spoils one more ring of the halo, which map_overlap trims."""
    u = u.copy()
    for _ in range(steps):
        change = u[:-2, 1:-1] + u[2:, 1:-1]
        change += u[1:-1, :-2]
        change += u[1:-1, 2:]
        change -= 4 * u[1:-1, 1:-1]
        change *= 0.2
        u[1:-1, 1:-1] += change
    return u


def seconds(side: int, chunk: int, depth: int) -> float:
    rng = da.random.default_rng(1)
    plate = rng.random((side, side), dtype=np.float32, chunks=chunk).persist()
    start = time.perf_counter()
    for _ in range(STEPS // depth):
        plate = plate.map_overlap(stepped, depth=depth, boundary="reflect", steps=depth).persist()
    return time.perf_counter() - start


def main() -> None:
    side = int(sys.argv[1])
    for chunk, depth in ((2048, 1), (1024, 10), (512, 20)):
        print(f"Dask, chunks of {chunk}, {depth} steps a halo: {seconds(side, chunk, depth):.2f} s")


if __name__ == "__main__":
    main()
