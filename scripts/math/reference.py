#!/usr/bin/env python3
"""Writes tests/programs/math-accuracy.js, which checks Math against exact values. Needs mpmath.

Given a count of arguments for each range and a path, it writes a longer program there instead.
"""

import math
import random
import sys
from pathlib import Path

import mpmath

mpmath.mp.prec = 200
random.seed(1)
count = int(sys.argv[1]) if len(sys.argv) > 1 else 1
path = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parents[2] / "tests/programs/math-accuracy.js"

RANGES = [
    random.random,
    lambda: 4 * random.random(),
    lambda: 700 * random.random(),
    lambda: 1 + 2 ** random.uniform(-50, 0),
    lambda: 1 - 2 ** random.uniform(-50, -1),
    lambda: 2 ** random.uniform(-30, 0),
    lambda: 2 ** random.uniform(0, 30),
    lambda: 2 ** random.uniform(-1074, 1023),
]
# Each is very near a multiple of π/2.
HARD_ANGLES = [math.pi, 45.553093477052, 6381956970095103 * 2.0**797]
NAMES = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 pow sin sinh tan tanh"
EXACT = {"log2": lambda x: mpmath.log(x, 2), "pow": mpmath.power, "cbrt": lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x))}


def row(name, x):
    """The arguments and the doubles on either side of the result, or None if that is not a finite real number."""
    y = random.uniform(-700, 700) / math.log(abs(x)) if name == "pow" else random.choice(RANGES)()
    arguments = [x, y] if name in ("atan2", "hypot", "pow") else [x]
    exact = (EXACT.get(name) or getattr(mpmath, name))(*map(mpmath.mpf, arguments))
    if not isinstance(exact, mpmath.mpf) or not 1e-307 < abs(exact) < 1e308:
        return None
    nearest = float(exact)
    return [nearest, nearest if exact == nearest else math.nextafter(nearest, math.inf if exact > nearest else -math.inf), *arguments]


lines = ["// Written by scripts/math/reference.py. A row has the doubles around the exact result, then the arguments.", ""]
lines.append("function check(name, compute, rows) {")
lines.append("  const wrong = rows.filter(([nearest, other, x, y]) => compute(x, y) !== nearest && compute(x, y) !== other);")
lines.append("  return `${name} ${wrong.length === 0 ? 'within 1 ulp' : wrong.join(' ')}`;\n}\n")
lines.append("export const main = () => [")
for name in NAMES.split():
    inputs = [sign * draw() for draw in RANGES for sign in (1, -1) for _ in range(count)]
    rows = [row(name, x) for x in inputs + (HARD_ANGLES if name in ("sin", "cos", "tan") else [])]
    lines += [f"  check('{name}', Math.{name}, [", *(f"    {entry}," for entry in rows if entry), "  ]),"]
path.write_text("\n".join(lines) + "\n].join('\\n');\n")
