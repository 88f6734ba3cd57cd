"""Programs that are laid out as their language's own tools have it, and drivers with helpers."""

import pytest

from tests.support.workspace import ADD, needs

GO = {
    "go.mod": "module example.org/sum\n\ngo 1.19\n",
    "main.go": """
        package main
        import ("fmt"; "example.org/sum/util")
        func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(util.Add(a, b)) }
        """,
    "util/u.go": "package util\nfunc Add(a, b int) int { return a + b }\n",
    "util/u_test.go": "package util\n",
}
MAIN = '#include <stdio.h>\n#include {}\nint main() {{ printf("%d", add(1, 2)); }}\n'


@needs("go")
def test_a_go_module_with_packages(ws):
    ws.files(GO, "solutions/p/top")
    ws.files(GO | {"../README.md": ""}, "solutions/p/nested/app")
    assert ws.run().verdicts == {"nested": "AC", "top": "AC"}
    ws.files(GO, "class/ann/p")
    ws.files({"p.py": ADD}, "class/bo")
    ws.judge("grade", "class", "--out=out", "--sandbox=auto").says(0, "2 AC")


@needs("gcc")
@pytest.mark.parametrize(
    ("spelling", "header"),
    [('"u.h"', "include/u.h"), ("<u.h>", "include/u.h"), ('"sum/u.h"', "inc/sum/u.h")],
)
def test_a_header_in_another_folder_of_the_program(ws, spelling, header):
    adder = f"#include {spelling}\nint add(int a, int b) {{ return a + b; }}"
    files = {"src/main.c": MAIN.format(spelling), "src/u.c": adder, header: "int add(int, int);"}
    ws.files(files, "solutions/p/project")
    # The program's own header comes before a library's.
    ws.files({"u.h": "#error", "sum/u.h": "#error"}, "lib")
    assert ws.run("--library=lib").verdicts == {"project": "AC"}


@pytest.mark.parametrize(
    "start", ["import sys; import util", "if True: import util", "from parts import util"]
)
def test_a_driver_gets_its_modules_however_it_imports_them(ws, start):
    helper = "def read(): return map(int, input().split())"
    driver = f"{start}\nimport solution\nprint(solution.add(*util.read()))"
    ws.files({"driver.py": driver, "util.py": helper, "parts/util.py": helper}, "problems/p")
    ws.spec("driver: {python: driver.py}")
    assert ws.result("a.py", "def add(a, b): return a + b")["verdict"] == "AC"


def test_a_scratch_file_takes_no_case_away(ws):
    files = {"a.py": "print(3)", "a1.in": "", "a1.out": "3", "test1.in": "", "test1.out": "4"}
    ws.files(files | {"test.py": ""}, "x")
    ws.judge("run", "x/a.py").says(1, "WA on test1")


def test_listed_problems_may_lie_in_a_library(ws):
    ws.files({"judge.yaml": "problems: [v/*]\nlibraries: [.]", "lib.py": "three = 3"})
    ws.files({"main.py": "import lib\nprint(lib.three)", "1.in": "", "1.out": "3"}, "v/a")
    assert ws.run("v/a").says(0).verdicts == {"main.py": "AC"}
