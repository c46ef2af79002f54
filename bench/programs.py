"""Ten everyday programs in NumPy and JAX. Lockstep's are in Programs.java."""

import sys
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from harness import Case, main, workload
from peers import count, on_jax, side
from scipy import sparse


def both(function, tolerance, outliers=0.0, **inputs):
    """A case from one function that takes the array module first."""
    arrays = list(inputs.values())
    peers = {"numpy": partial(function, np, *arrays), "jax": on_jax(partial(function, jnp), *arrays)}
    return Case(inputs, function(np, *arrays), peers, tolerance, outliers=outliers)


def repeat(xp, times, step, state):
    if xp is jnp:
        return jax.lax.fori_loop(0, times, lambda _, s: step(s), state)
    for _ in range(times):
        state = step(state)
    return state


def totals(xp, keys, weights, length):
    if xp is jnp:
        return jnp.bincount(keys, weights, length=length)
    return np.bincount(keys, weights, length)


@workload("programs")
def k_means(rng, scale):
    def run(xp, points, start):
        def step(centres):
            nearest = ((centres**2).sum(1) - 2 * points @ centres.T).argmin(1)
            members = (nearest[:, None] == xp.arange(len(centres))).astype(points.dtype)
            return members.T @ points / members.sum(0)[:, None]

        return repeat(xp, 10, step, start)

    points = rng.standard_normal((count(100_000, scale), 8))
    return both(run, 1e-9, points=points, start=points[:20].copy())


@workload("programs")
def asian_option(rng, scale):
    def run(xp, normals):
        prices = 100 * xp.exp(xp.cumsum(0.0003 + 0.02 * normals, axis=1))
        return xp.maximum(prices.mean(1) - 100, 0).mean().reshape(1)

    return both(run, 1e-10, normals=rng.standard_normal((count(50_000, scale), 100)))


@workload("programs")
def n_body(rng, scale):
    def run(xp, places, masses):
        apart = places - places[:, None]
        squares = (apart * apart).sum(2) + 0.01
        return (apart * (masses / (squares * xp.sqrt(squares)))[:, :, None]).sum(1)

    n = side(2000, scale)
    return both(run, 1e-10, places=rng.standard_normal((n, 3)), masses=rng.random(n))


@workload("programs")
def page_rank(rng, scale):
    n = count(200_000, scale)
    sources, targets = rng.integers(0, n, 10 * n, np.int32), (n * rng.random(10 * n) ** 2).astype(np.int32)

    def run(xp, sources, targets):
        degrees = xp.maximum(totals(xp, sources, None, n), 1)
        return repeat(xp, 10, lambda ranks: 0.15 / n + 0.85 * totals(xp, targets, (ranks / degrees)[sources], n),
                      xp.full(n, 1 / n))

    def by_scipy():
        links = sparse.coo_array((1 / np.bincount(sources)[sources], (targets, sources)), (n, n))
        return repeat(np, 10, lambda ranks: 0.15 / n + 0.85 * (links @ ranks), np.full(n, 1 / n))

    case = both(run, 1e-10, sources=sources, targets=targets)
    case.peers["scipy"] = by_scipy
    return case


@workload("programs")
def lattice_boltzmann(rng, scale):
    east, north = np.array([0, 1, 0, -1, 0, 1, -1, -1, 1]), np.array([0, 0, 1, 0, -1, 1, 1, -1, -1])
    weights = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36

    def run(xp, start):
        def step(f):
            cx, cy = east[:, None, None], north[:, None, None]
            density = f.sum(0)
            u, v = (f * cx).sum(0) / density, (f * cy).sum(0) / density
            along = 3 * (u * cx + v * cy)
            settled = density * weights * (1 + along + along * along / 2 - 1.5 * (u * u + v * v))
            f = f + 1.2 * (settled - f)
            return xp.stack([xp.roll(f[i], (north[i], east[i]), (0, 1)) for i in range(9)])

        return repeat(xp, 10, step, start)

    return both(run, 1e-10, start=weights * (1 + 0.01 * rng.random((9, side(400, scale), side(600, scale)))))


@workload("programs")
def colour_edges(rng, scale):
    def run(xp, photo):
        grey = (photo.astype(xp.float32) * np.array([0.299, 0.587, 0.114], np.float32)).sum(2)
        p = xp.pad(grey, 1, mode="edge")
        rows, columns = p[:-2] + 2 * p[1:-1] + p[2:], p[:, :-2] + 2 * p[:, 1:-1] + p[:, 2:]
        strength = xp.hypot(rows[:, 2:] - rows[:, :-2], columns[2:] - columns[:-2])
        return xp.where(strength > 300, 255, 0).astype(xp.uint8)

    return both(run, 0, 1e-4, photo=rng.integers(0, 256, (side(2000, scale), side(3000, scale), 3), np.uint8))


@workload("programs")
def rolling_scores(rng, scale):
    def run(xp, table):
        def mean(x):
            sums = xp.pad(xp.cumsum(x, axis=0), ((1, 0), (0, 0)))
            return (sums[50:] - sums[:-50]) / 50

        level = mean(table)
        return (table[49:] - level) / xp.sqrt(mean(table * table) - level * level)

    return both(run, 1e-7, table=rng.standard_normal((count(500_000, scale), 5)))


@workload("programs")
def diffusion_3d(rng, scale):
    def run(xp, start):
        def step(u):
            p = xp.pad(u, 1, mode="edge")
            around = (p[:-2, 1:-1, 1:-1] + p[2:, 1:-1, 1:-1] + p[1:-1, :-2, 1:-1] + p[1:-1, 2:, 1:-1]
                      + p[1:-1, 1:-1, :-2] + p[1:-1, 1:-1, 2:])
            return u + np.float32(0.1) * (around - 6 * u)

        return repeat(xp, 10, step, start)

    return both(run, 1e-5, start=rng.random((max(8, int(160 * scale ** (1 / 3))),) * 3, np.float32))


@workload("programs")
def network(rng, scale):
    def run(xp, x, first, second, third):
        scores = xp.tanh(xp.maximum(x @ first, 0) @ second) @ third
        e = xp.exp(scores - scores.max(1, keepdims=True))
        return e / e.sum(1, keepdims=True)

    def normal(rows, columns):
        return rng.standard_normal((rows, columns), np.float32) / np.float32(rows**0.5)

    return both(run, 1e-4, x=rng.random((count(4000, scale), 784), np.float32),
                first=normal(784, 256), second=normal(256, 64), third=normal(64, 10))


@workload("programs")
def group_by(rng, scale):
    def run(keys, values):
        _, groups = np.unique(keys, return_inverse=True)
        return np.bincount(groups, values) / np.bincount(groups)

    n = count(2_000_000, scale)
    keys, values = rng.integers(0, 1 << 40, 10_000)[rng.integers(0, 10_000, n)], rng.random(n)
    return Case({"keys": keys, "values": values}, run(keys, values), {"numpy": lambda: run(keys, values)}, 1e-10)


sys.exit(main())
