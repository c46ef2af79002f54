"""Times operations over types, layouts and sizes beside NumPy and plain Java, and lists the worst cases."""

import argparse
import itertools
import math
import os
import random
import statistics
import subprocess
import tempfile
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

JAVA = {"?": "boolean", "i1": "byte", "u1": "byte", "i2": "short", "u2": "short", "i4": "int", "i8": "long",
        "f4": "float", "f8": "double"}
# What a plain loop computes from x and y, where Java has an operator or a method for it.
LOOPS = {name: f"Math.{name}(x)" for name in """abs sqrt floor ceil exp expm1 log log1p log10 sin cos tan asin acos
    atan sinh cosh tanh""".split()} | {name: f"Math.{name}(x, y)" for name in ("atan2", "hypot", "pow")} | {
    "minimum": "Math.min(x, y)", "maximum": "Math.max(x, y)", "square": "x * x", "plus": "x + y", "minus": "x - y",
    "times": "x * y", "div": "(double) x / y", "rem": "x % y", "eq": "x == y", "ne": "x != y", "lt": "x < y",
    "le": "x <= y", "gt": "x > y", "ge": "x >= y", "and": "x & y", "or": "x | y", "xor": "x ^ y"}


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


def loop_seconds(name, kind, layout, inner, size):
    """Writes the loop as a Java program, and runs that. None where there is no plain loop."""
    if name not in LOOPS or kind == "bool":
        return None
    one = np.ones(1, TYPES[kind])
    result = getattr(np, BINARY.get(name, name))(*[one] * (1 + (name in BINARY))).dtype
    own, out = JAVA[TYPES[kind]], "boolean" if result.kind == "b" else JAVA.get(result.str[1:], "float")
    rows, mask = max(1, size // inner), {"u8": " & 0xFF", "u16": " & 0xFFFF"}.get(kind, "")
    place = f"i * {inner} + j"
    at = {"strided": f"2 * ({place})", "transposed": f"j * {rows} + i"}.get(layout, place)
    draw = "Math.random()" if kind[0] == "f" else "1 + 99 * Math.random()"
    source = f"""
    void run({own}[] a, {own}[] b, {out}[] out) {{
      for (int i = 0; i < {rows}; i++) for (int j = 0; j < {inner}; j++) {{
        var x = a[{at}]{mask};
        var y = b[{"j" if layout == "broadcast" else at}]{mask};
        out[{place}] = ({out}) ({LOOPS[name]});
      }}
    }}
    void main() {{
      {own}[] a = new {own}[{rows * inner * (1 + (layout == "strided"))}], b = a.clone();
      for (int i = 0; i < a.length; i++) {{ a[i] = ({own}) ({draw}); b[i] = ({own}) ({draw}); }}
      var out = new {out}[{rows * inner}];
      var times = new ArrayList<Long>();
      for (long begun = System.nanoTime(); times.size() < 4 || System.nanoTime() - begun < 7e8; ) {{
        long start = System.nanoTime();
        run(a, b, out);
        times.add(System.nanoTime() - start);
      }}
      IO.println(times.stream().skip(times.size() / 2).sorted().toList().get(times.size() / 4) / 1e9);
    }}"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Loop.java").write_text(source)
        return float(subprocess.check_output(["java", Path(folder, "Loop.java")]))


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
                print(*case, case[0] in BINARY, file=java.stdin, flush=True)
                ours, copy = map(float, java.stdout.readline().split())
                if ours:
                    loop = loop_seconds(*case) or math.inf
                    rows.append((min(theirs, loop) / ours, (ours, theirs, loop, copy), case))
    print("ratio     Lockstep        NumPy    Java loop  a copy (us)  operation, type, layout, inner axis, elements")
    for ratio, times, case in sorted(rows)[:30]:
        print(f"{ratio:5.2f}", *(f"{seconds * 1e6:12.1f}" for seconds in times), "", *case)
    for size in args.sizes:
        if own := [(ratio, times) for ratio, times, case in rows if case[4] == size]:
            slow = sum(ratio < 1 and times[0] > 1.15 * times[3] for ratio, times in own)
            print(f"{size} elements: mean {statistics.geometric_mean(ratio for ratio, _ in own):.2f}x; "
                  f"{slow} of {len(own)} are slower, and not within 15% of a copy")


main()
