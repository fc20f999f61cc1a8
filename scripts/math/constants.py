#!/usr/bin/env python3
"""Writes runtime-js/builtins/math/generated.js. Needs mpmath."""

from pathlib import Path

from mpmath import asin, atan, atanh, chebyfit, cos, exp, floor, log, mp, mpf, nint, pi, sin, sqrt

mp.prec = 1600
out = ["// Written by scripts/math/constants.py; do not edit.\n"]


def literal(value):
    return repr(float(value)).replace("e-0", "e-")


def split(name, value, *fraction_bits):
    """One part for each count of bits after the point, then a full double for what is left."""
    suffixes = ["HIGH", "MIDDLE"][: len(fraction_bits)]
    out.append(f"/** `{name}_HIGH` is a multiple of 2^-{fraction_bits[0]}. */")
    for suffix, bits in zip(suffixes, fraction_bits):
        part = nint(value * 2**bits) / 2**bits
        out.append(f"export const {name}_{suffix} = {literal(part)};")
        value -= part
    out.append(f"export const {name}_LOW = {literal(value)};")


def polynomial(name, meaning, function, low, high, terms):
    """A Chebyshev fit, evaluated two terms at a time to shorten the chain of dependent operations."""
    with mp.workprec(400):
        fit, error = chebyfit(function, [mpf(low), mpf(high)], terms, error=True)
    fit = [literal(c) for c in reversed(fit)]
    pairs = [" + z * ".join(fit[i : i + 2]) for i in range(0, terms, 2)]
    out.append(f"\n/**\n * {meaning} on [{low}, {high}], within 2^{int(log(error, 2))}.\n * @param {{number}} z\n */")
    out.append(f"export function {name}(z) {{\n  'use inline';\n  const square = z * z;")
    out.append(f"  let sum = {pairs.pop()};")
    # The constant term is added last, so that it is rounded only once.
    out.extend(f"  sum = {pair} + square * sum;" for pair in reversed(pairs[1:]))
    out.append(f"  return {fit[0]} + (z * {fit[1]} + square * sum);\n}}")


def odd_tail(function, linear=1, cubic=None):
    def tail(z):
        x = sqrt(z + mpf(2) ** -90)
        rest = (function(x) - linear * x) / x**3
        return rest if cubic is None else (rest - cubic) / x**2

    return tail


def cos_tail(z):
    z += mpf(2) ** -90
    return (cos(sqrt(z)) - 1 + z / 2) / z**2


def exp_tail(z):
    z += mpf(2) ** -90
    return (exp(z) - 1 - z - z**2 / 2) / z**3


def log_ratio(s):
    return 2 * atanh(s)


split("LN2", log(2), 42)
split("LOG2E", 1 / log(2), 52)
split("LOG10E", 1 / log(10), 54)
split("LN_5_4", log(mpf(5) / 4), 42)
split("LN_51_64", log(mpf(51) / 64), 42)
split("HALF_PI", pi / 2, 50)
split("QUADRANT", pi / 2, 32, 65)
split("ATAN_HALF", atan(mpf(1) / 2), 50)
split("ATAN_ONE", atan(1), 50)
split("ATAN_TWO", atan(2), 50)

polynomial("expSeries", "(e^z - 1 - z - z^2/2) / z^3", exp_tail, "-0.3467", "0.3467", 10)
polynomial("logSeries", "(2 atanh(x) - 2x) / x^3 for z = x^2", odd_tail(log_ratio, 2), "0", "0.0295", 8)
polynomial(
    "powSeries", "(2 atanh(x) - 2x - 2x^3/3) / x^5 for z = x^2", odd_tail(log_ratio, 2, mpf(2) / 3), "0", "0.0039", 6
)
polynomial("sinSeries", "(sin(x) - x) / x^3 for z = x^2", odd_tail(sin), "0", "0.617", 7)
polynomial("cosSeries", "(cos(x) - 1 + x^2/2) / x^4 for z = x^2", cos_tail, "0", "0.617", 6)
polynomial("atanSeries", "(atan(x) - x) / x^3 for z = x^2", odd_tail(atan), "0", "0.1601", 12)
polynomial("asinSeries", "(asin(x) - x) / x^3 for z = x^2", odd_tail(asin), "0", "0.25", 14)

out.append("\n/**\n * The digits of 2/π in base 2^24. They are code, so that a module that needs them needs no memory.")
out.append(" * @param {number} place 0 is the first after the point.\n */")
out.append("export function twoOverPiDigit(place) {\n  'use shared';\n  switch (place) {")
for place in range(50):
    digit = int(floor(2 / pi * 2 ** (24 * (place + 1)))) % 2**24
    out.append(f"    case {place}:\n      return {digit:#08x};")
out.append("    default:\n      return 0;\n  }\n}")

(Path(__file__).parents[2] / "runtime-js/builtins/math/generated.js").write_text("\n".join(out) + "\n")
