"""Times a small `eval`, and a long question beside the command."""

import subprocess
import sys
import timeit

import sprague

LONG = "grundy(GrundysGame(1_000_000))"

session = sprague.Session(threads=1)
session.run("game Take[S](n) { subtract S }")
small = min(timeit.repeat(lambda: session.eval("grundy(Take[S](n))", S={1, 3, 4}, n=5), number=10_000, repeat=5))
print(f"a small eval: {small * 100:.1f} µs")

command = [sys.argv[1] if sys.argv[1:] else "sprague", "--threads", "1", "-e", LONG]
here = min(timeit.repeat(lambda: sprague.Session(threads=1).eval(LONG), number=1, repeat=3))
there = min(timeit.repeat(lambda: subprocess.run(command, check=True, capture_output=True), number=1, repeat=3))
print(f"{LONG}: {here:.2f} s, and {there:.2f} s in the command")
