"""Draws the yardstick's ratios as SVG, from the files that its --json wrote: chart.py RUN.json... > OUT.svg"""

import json
import math
import statistics
import sys
from pathlib import Path

runs = [json.loads(Path(name).read_text()) for name in sys.argv[1:]]


def ratio(seconds):
    return min(time for name, time in seconds.items() if name != "lockstep") / seconds["lockstep"]


def x(value):
    return 250 + 100 * math.log2(value)


rows = sorted(((statistics.median(ratio(run[name]) for run in runs), name) for name in runs[0]), reverse=True)
bottom = 34 + 18 * len(rows)
print(f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{bottom + 24}" font-family="sans-serif" '
      'font-size="12"><rect width="100%" height="100%" fill="white"/>')
print('<text x="10" y="18" font-weight="bold">The fastest peer\'s time over Lockstep\'s</text>')
for tick in 0.5, 1, 2, 4, 8, 16:
    print(f'<path d="M{x(tick):.0f} 28V{bottom}" stroke="{"#555" if tick == 1 else "#ddd"}"/>'
          f'<text x="{x(tick):.0f}" y="{bottom + 15}" text-anchor="middle">{tick}x</text>')
for row, (value, name) in enumerate(rows):
    y, (left, right) = 34 + 18 * row, sorted((x(1), x(value)))
    print(f'<text x="130" y="{y + 10}" text-anchor="end">{name}</text>'
          f'<rect x="{left:.0f}" y="{y}" width="{right - left:.0f}" height="12" '
          f'fill="{"#2a6fb0" if value >= 1 else "#c8502d"}"/>'
          f'<text x="{right + 5:.0f}" y="{y + 10}">{value:.2f}</text>')
print("</svg>")
