"""What runs in the sandbox on the two sides of a test: the tests, and the solution that they call.

It runs under the solution's interpreter, as a top-level package without `judge`. So the modules
here use relative imports and the standard library alone.

    start.py      the script that either process begins with
    solution.py   loads the solution, and does what the tests ask of it
    tests.py      runs one test, and reports how that went
    frameworks.py the part of pytest and unittest that a test may use
    showing.py    values as short text
    loading.py    runs the prelude, for either
    guard.py      the tests' end of the link: what it believes, and what it lets the solution do
    link.py       requests and replies, the same on both sides
    codec.py      values as messages; values.py has a row for each type that is copied
    handles.py    stand-ins for the objects that stay on the other side
"""
