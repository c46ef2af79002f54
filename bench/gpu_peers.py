"""The yardstick's workloads as experienced users of CuPy and JAX write them, on resident data."""

import algebra
import blocks  # noqa: F401 (importing a group registers its workloads)
import core
import cupy as cp
import grids
import jax
import jax.numpy as jnp
import lambdas
import numpy as np
from cupyx.scipy import ndimage, signal, sparse
from harness import Case, Run
from jax import lax
from jax.experimental import sparse as jax_sparse
from peers import on_jax

# Otherwise JAX multiplies f32 with 10 bits of precision, and fails the check.
jax.config.update("jax_default_matmul_precision", "highest")


def on_cupy(function, *arguments) -> Run:
    def run():
        result = function(*arguments)
        cp.cuda.get_current_stream().synchronize()
        return result

    return run


def copy(size: int) -> Run:
    source, target = cp.zeros(size, cp.uint8), cp.empty(size, cp.uint8)
    return on_cupy(target.data.copy_from_device_async, source.data, size)


def _with_fused(function):
    return [function, cp.fuse(function)]


def _softmax(x):
    e = cp.exp(x - x.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


_escape = cp.ElementwiseKernel("float32 re, float32 im", "int32 steps", """
    float x = 0, y = 0;
    int n = 0;
    for (; n < 200 && x * x + y * y <= 4; n++) {
        float next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    steps = n;""", "escape", options=("--fmad=false",))

_mean_of_four = cp.fuse(lambda a, b, c, d: (a + b + c + d) * np.float32(0.25))


def _heat(u):
    u = u.copy()
    for _ in range(grids.STEPS):
        u[1:-1, 1:-1] = _mean_of_four(u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:])
    return u


def _life(world):
    for _ in range(grids.STEPS):
        world = grids._life(cp, world)
    return world


def _segmented(x, starts):
    sums = cp.cumsum(x, dtype=x.dtype)
    return sums - (sums - x)[starts][cp.cumsum(starts, dtype=x.dtype) - 1]


def _jump(xp, repeat, successor):
    """Pointer doubling towards the tail."""
    nodes = xp.arange(successor.size, dtype=successor.dtype)
    state = xp.where(successor < 0, nodes, successor), (successor >= 0).astype(successor.dtype)
    _, left = repeat(successor.size.bit_length(), lambda s: (s[0][s[0]], s[1] + s[1][s[0]]), state)
    return successor.size - 1 - left


def _repeat(times, step, state):
    for _ in range(times):
        state = step(state)
    return state


def _jax_repeat(times, step, state):
    return lax.fori_loop(0, times, lambda _, s: step(s), state)


def _gradients(xp, repeat, matrix, b):
    def step(state):
        x, r, p, norm = state
        ap = matrix @ p
        alpha = norm / p.dot(ap)
        r = r - alpha * ap
        following = r.dot(r)
        return x + alpha * p, r, r + following / norm * p, following

    return repeat(30, step, (xp.zeros_like(b), b, b, b.dot(b)))[0]


def _match(xp, correlate, box_sum, image, template):
    t = template - template.mean()
    x = image - image.mean()
    spread = box_sum(x * x) - box_sum(x) ** 2 / template.size
    return correlate(x, t) / xp.sqrt(spread * (t * t).sum())


def _cupy_match(correlate):
    return lambda image, template: _match(
        cp, correlate, lambda x: ndimage.uniform_filter(x, 21)[10:-10, 10:-10] * 441, image, template)


def _forms(s, m):
    return (s.conj() * (s @ m.T)).sum(1).real


def _box(x, start, op, side, padding):
    """A separable window."""
    for size in (side, 1), (1, side):
        x = lax.reduce_window(x, np.float32(start), op, size, (1, 1), padding)
    return x


def _jax_escape(re, im):
    def step(state):
        x, y, steps = state
        goes_on = x * x + y * y <= 4
        return jnp.where(goes_on, x * x - y * y + re, x), jnp.where(goes_on, 2 * x * y + im, y), steps + goes_on

    zero = jnp.zeros_like(re)
    return lax.fori_loop(0, 200, lambda _, s: step(s), (zero, zero, zero.astype(jnp.int32)), unroll=50)[2]


def _doubled_min(xp, x):
    width = 1
    while width < 1000:
        step = min(width, 1000 - width)
        x, width = xp.minimum(x[:-step], x[step:]), width + step
    return x


def _jax_segmented(x, starts):
    return lax.associative_scan(lambda a, b: (jnp.where(b[1], b[0], a[0] + b[0]), a[1] | b[1]), (x, starts))[0]


CUPY = {
    "masked_add": _with_fused(lambda a, b: cp.where(a > b, a + b, np.float32(0))),
    "haversine": _with_fused(lambda lat, lon: core._haversine(cp, lat, lon)),
    "softmax": [_softmax],
    "summary": [lambda x: core._summary(cp, x),
                lambda x: cp.stack([x.min(), x.max(), m := x.mean(), cp.sqrt(cp.square(x - m).mean())])],
    "standardize": [core._standardize],
    "nearest_centre": [lambda p, c: ((p[:, None] - c) ** 2).sum(2).argmin(1),
                       lambda p, c: ((c * c).sum(1) - 2 * p @ c.T).argmin(1)],
    "transpose": [lambda x: cp.ascontiguousarray(x.T)],
    "smooth": [lambda x: core._smooth(cp, x)],
    "small_call": _with_fused(lambda a, b: 2.5 * a + b * b),
    "mandelbrot": [_escape],
    "tone_curve": _with_fused(lambda x: lambdas._shade(cp, x)),
    "heat": [_heat],
    "life": [_life],
    "window_sum": [lambda x: ndimage.uniform_filter(x, 25, mode="constant") * 625],
    "window_max": [lambda x: ndimage.maximum_filter(x, 25, mode="nearest")],
    "rolling_min": [lambda x: ndimage.minimum_filter1d(x, 1000)[500:-499], lambda x: _doubled_min(cp, x)],
    "match_template": [_cupy_match(lambda x, t: signal.fftconvolve(x, t[::-1, ::-1], "valid")),
                       _cupy_match(lambda x, t: ndimage.correlate(x, t)[10:-10, 10:-10])],
    "label": [lambda mask: ndimage.label(mask, np.ones((3, 3)))[0]],
    "matmul": [cp.matmul],
    "quadratic_forms": [_forms],
    "spmv_regular": [lambda a, x: a @ x],
    "spmv_irregular": [lambda a, x: a @ x],
    "mesh_solve": [lambda a, b: _gradients(cp, _repeat, a, b)],
    "prefix_sum": [cp.cumsum],
    "segmented_scan": [_segmented],
    "pack": [lambda x: x[x > 0.5]],
    "histogram": [lambda x: cp.bincount(x.ravel(), minlength=256)],
    "sort": [cp.sort],
    "argsort": [lambda keys: cp.argsort(keys, kind="stable")],
    "list_rank": [lambda successor: _jump(cp, _repeat, successor)],
}

# Those for which the yardstick has no JAX program. It has no labelling, and compiles no pack.
JAX = {
    "mandelbrot": [_jax_escape],
    "window_sum": [lambda x: _box(x, 0, lax.add, 25, "SAME")],
    "window_max": [lambda x: _box(x, -np.inf, lax.max, 25, "SAME")],
    "rolling_min": [lambda x: _doubled_min(jnp, x)],
    "match_template": [lambda image, template: _match(
        jnp, lambda x, t: jax.scipy.signal.fftconvolve(x, t[::-1, ::-1], "valid"),
        lambda x: _box(x, 0, lax.add, 21, "VALID"), image, template)],
    "spmv_regular": [lambda a, x: a @ x],
    "spmv_irregular": [lambda a, x: a @ x],
    "mesh_solve": [lambda a, b: _gradients(jnp, _jax_repeat, a, b)],
    "segmented_scan": [_jax_segmented],
    "histogram": [lambda x: jnp.zeros(256, jnp.int32).at[x.ravel()].add(1)],
    "sort": [jnp.sort],
    "argsort": [jnp.argsort],
    "list_rank": [lambda successor: _jump(jnp, _jax_repeat, successor)],
}


def ways(name: str, case: Case) -> dict[str, list[Run]]:
    """Sparse and complex inputs are first put in each library's own form."""
    for_cupy = [cp.asarray(value) for value in case.inputs.values()]
    for_jax = [list(case.inputs.values())]
    if "offsets" in case.inputs:
        offsets, columns, values, x = case.inputs.values()
        matrix = algebra.sparse.csr_matrix((values, columns, offsets), (x.size, x.size))
        for_cupy = [sparse.csr_matrix(matrix), for_cupy[3]]
        for_jax = [[form.from_scipy_sparse(matrix), x] for form in (jax_sparse.BCSR, jax_sparse.BCOO)]
    elif "s_re" in case.inputs:
        for_cupy = [for_cupy[0] + 1j * for_cupy[1], for_cupy[2] + 1j * for_cupy[3]]
    own = [case.peers["jax"]] if "jax" in case.peers else []
    return {"CuPy": [on_cupy(way, *for_cupy) for way in CUPY[name]],
            "JAX": own + [on_jax(way, *arguments) for way in JAX.get(name, []) for arguments in for_jax]}
