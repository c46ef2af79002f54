"""Times operations over types, layouts and sizes beside NumPy, and lists the worst cases."""

import argparse
import itertools
import os
import random
import statistics
import subprocess
from pathlib import Path

import numpy as np
from harness import median_seconds

UNARY = """abs sign square sqrt round floor ceil trunc reciprocal exp expm1 log log1p log2 log10 sin cos tan
    asin acos atan sinh cosh tanh asinh acosh atanh isnan isinf isfinite signbit""".split()
BINARY = {name: name for name in "minimum maximum atan2 hypot copysign nextafter logaddexp pow".split()} | {
    "plus": "add", "minus": "subtract", "times": "multiply", "div": "divide", "floorDiv": "floor_divide",
    "rem": "remainder", "eq": "equal", "ne": "not_equal", "lt": "less", "le": "less_equal", "gt": "greater",
    "ge": "greater_equal", "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor",
    "logicalAnd": "logical_and", "logicalOr": "logical_or", "logicalXor": "logical_xor"}
ALONG = """sum prod mean var std min max argmin argmax any all nansum nanmean nanmin nanmax nanstd median cumsum
    cumprod sort argsort flip""".split()
TYPES = {"bool": "?", "i8": "i1", "u8": "u1", "i16": "i2", "u16": "u2", "i32": "i4", "i64": "i8", "f32": "f4",
         "f64": "f8"}
LAYOUTS = ["contiguous", "strided", "transposed", "broadcast"]


def operand(seed, kind, layout, rows, inner):
    """Small positive values, which every operation takes. Only the second operand broadcasts."""
    shape = {"strided": (rows, 2 * inner), "transposed": (inner, rows),
             "broadcast": (inner,) if seed else (rows, inner)}.get(layout, (rows, inner))
    rng = np.random.default_rng(seed)
    x = rng.random(shape, TYPES[kind]) if kind[0] == "f" else rng.integers(1, 100, shape, np.uint8)
    x = x < 50 if kind == "bool" else x.astype(TYPES[kind], copy=False)
    return x[:, ::2] if layout == "strided" else x.T if layout == "transposed" else x


def numpy_seconds(name, kind, layout, inner, size):
    """None where NumPy refuses the type. It stores a result in row-major order, as Lockstep does."""
    name, _, axis = name.partition(":")
    operands = [operand(seed, kind, layout, max(1, size // inner), inner) for seed in range(1 + (name in BINARY))]
    options = {"axis": int(axis)} if axis else {}
    options |= {"kind": "stable"} if name == "argsort" else {}
    function = getattr(np, BINARY.get(name, name))
    try:
        first = function(*operands, **options)
    except TypeError:
        return None
    if isinstance(function, np.ufunc):
        out = np.empty(first.shape, first.dtype)
        return median_seconds(lambda: function(*operands, out=out), 0.05)
    return median_seconds(lambda: np.ascontiguousarray(function(*operands, **options)), 0.05)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="operations, such as exp, sum or sum:0 for one axis")
    parser.add_argument("--types", nargs="+", default=list(TYPES), choices=TYPES)
    parser.add_argument("--layouts", nargs="+", default=LAYOUTS, choices=LAYOUTS)
    parser.add_argument("--inner", nargs="+", type=int, default=[1, 3, 4096], help="lengths of the last axis")
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 10**4, 10**6, 10**8])
    parser.add_argument("--sample", type=int, default=200, help="so many cases, drawn at random; 0 for all")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    names = [*UNARY, *BINARY, *(f"{name}:{axis}" for name in ALONG for axis in (0, 1))]
    names = [name for name in names if not args.only or {name, name.split(":")[0]} & set(args.only)]
    cases = [case for case in itertools.product(names, args.types, args.layouts, args.inner, args.sizes)
             if case[3] <= case[4] and (case[2] != "broadcast" or case[0] in BINARY)]
    random.Random(args.seed).shuffle(cases)
    np.seterr(all="ignore")
    plain = {key: value for key, value in os.environ.items() if not key.startswith("MALLOC_")}
    rows = []
    with subprocess.Popen([Path(__file__).with_name("sweep"), "--lockstep"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, env=plain) as java:
        for case in cases[:args.sample or None]:
            if theirs := numpy_seconds(*case):
                print(*case, file=java.stdin, flush=True)
                if ours := float(java.stdout.readline()):
                    rows.append((theirs / ours, ours, theirs, case))
    print("ratio  Lockstep us  NumPy us  operation, type, layout, inner axis, elements")
    for ratio, ours, theirs, case in sorted(rows)[:30]:
        print(f"{ratio:5.2f} {ours * 1e6:12.1f} {theirs * 1e6:9.1f} ", *case)
    for size in args.sizes:
        if ratios := [ratio for ratio, _, _, case in rows if case[4] == size]:
            print(f"{size} elements: mean {statistics.geometric_mean(ratios):.2f}x, "
                  f"slower in {sum(ratio < 1 for ratio in ratios)} of {len(ratios)}")


main()
