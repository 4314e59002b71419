"""Prints each dmath function's largest error in ULP, against mpmath at 200 bits.

    python3 dmath/testdata/ulp/ulp.py [INPUTS_PER_RANGE]
"""
import math
import pathlib
import random
import subprocess
import sys

from mpmath import mp

mp.prec = 200
random.seed(1)
COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 5000


def binades(lo, hi):
    return lambda: random.choice((-1, 1)) * math.ldexp(1 + random.random(), random.randrange(lo, hi))


def positive(draw):
    return lambda: abs(draw())


def shifted(by, draw):
    return lambda: by + draw()


def near_quadrant():
    return random.randrange(1, 1 << 20) * (math.pi / 2)


def power_of(draw):
    """Draws a base, and a power that takes it anywhere in the range of floats."""
    return lambda: (x := draw(), random.uniform(-700, 700) / math.log(x))


ANY, ORDINARY, SMALL, UNIT = binades(-1074, 1023), binades(-3, 4), binades(-52, -1), binades(-3, 0)
TRIG = [ANY, ORDINARY, binades(4, 64), near_quadrant]
BELOW_ONE = [binades(-1074, 0), SMALL, UNIT, shifted(-1, positive(SMALL))]
GROWING = [SMALL, UNIT, ORDINARY, lambda: random.uniform(-709, 709)]
LOGS = [positive(ANY), positive(ORDINARY), shifted(1, SMALL), shifted(1, UNIT)]
WHOLE = [ANY, SMALL, UNIT, ORDINARY]
RANGES = {
    "Sin": TRIG, "Cos": TRIG, "Tan": TRIG, "Asin": BELOW_ONE, "Acos": BELOW_ONE, "Atan": WHOLE,
    "Atan2": [lambda d=d: (d(), d()) for d in WHOLE],
    "Exp": GROWING, "Expm1": GROWING, "Log": LOGS, "Log1p": [positive(ANY), *BELOW_ONE[1:]],
    "Log2": LOGS, "Log10": LOGS, "Cbrt": WHOLE,
    "Pow": [lambda: (abs(ORDINARY()), ORDINARY()), *map(power_of, LOGS[:3])],
    "Sinh": GROWING, "Cosh": GROWING, "Tanh": GROWING,
    "Asinh": WHOLE, "Acosh": [shifted(1, positive(d)) for d in WHOLE], "Atanh": BELOW_ONE,
}
REFERENCES = {"Log2": lambda x: mp.log(x, 2), "Cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)), "Pow": mp.power}

cases = [(name, draw()) for name, ranges in RANGES.items() for draw in ranges for _ in range(COUNT)]
cases = [(name, args if isinstance(args, tuple) else (args,)) for name, args in cases]
answers = subprocess.run(
    ["go", "run", "."], cwd=pathlib.Path(__file__).parent, check=True, text=True, stdout=subprocess.PIPE,
    input="".join(f"{name} {args[0]!r} {args[-1]!r}\n" for name, args in cases),
).stdout.split()

worst = {}
for (name, args), answer in zip(cases, answers, strict=True):
    exact = (REFERENCES.get(name) or getattr(mp, name.lower()))(*args)
    ulp = mp.ldexp(1, max(mp.frexp(exact)[1] - 53, -1074))
    error = float(abs(float(answer) - exact) / ulp)
    worst[name] = max(worst.get(name, (0, ())), (math.inf if math.isnan(error) else error, args))
for name, (error, args) in worst.items():
    print(f"{name:6} {math.ceil(error * 100) / 100:5.2f}  at {', '.join(map(repr, args))}")
