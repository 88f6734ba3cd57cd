"""A script must not be able to tell a warm interpreter from a new one."""

import re
import textwrap
from pathlib import Path

import pytest
from msgspec.structs import replace

from judge.model.job import Source
from judge.model.limits import DEFAULT_LIMITS
from judge.model.program import Harness
from judge.programs.builder import CompileError
from judge.programs.harness import harnessed
from judge.programs.runner import Observer, Runner
from judge.spec.workspace import load_workspace
from tests.support.workspace import ADD

LATE = "class Late:\n    def __del__(self, say=print): say('late')\n"
SCRIPTS = {
    "atexit": "import atexit\natexit.register(print, 1)\natexit.register(print, 2)",
    "a finalizer": LATE + "kept = Late()",
    "a finalizer in a cycle": LATE + "a = Late()\na.self = a\ndel a",
    "a finalizer with slots": LATE + "    __slots__ = ()\nkept = Late()",
    "a finalizer on a module": LATE + "import sys\nsys.kept = Late()",
    "a frozen finalizer": LATE + "import gc\nkept = Late()\ngc.freeze()",
    "a weak reference": "import sys, weakref\nclass A: pass\na = A()\n"
    "sys.r = weakref.ref(a, lambda _, say=print: say('gone'))",
    "a weak reference to print": "import sys, weakref\nclass A: pass\na = A()\n"
    "sys.r = weakref.ref(a, sys.stdout.write)",
    "a generator": "def g():\n    try: yield\n    finally: print('closed')\nk = g()\nnext(k)",
    "an unclosed file": "f = open(1, 'w', closefd=False)\nf.write('3')",
    "an unclosed named file": "f = open('out', 'w')\nf.write('3')",
    "another stdout": "import sys\nprint(1)\nsys.stdout = open(1, 'w', closefd=False)\nprint(2)",
    "a closed stdout": "import os\nprint(3)\nos.close(1)",
    "C's buffer": "import ctypes\nctypes.CDLL(None).printf(b'3')",
    "a late thread": "import threading\nthreading.Timer(0.05, print, [3]).start()",
    "a daemon": "import threading\nt = threading.Timer(9, print, [3])\nt.daemon = True\nt.start()",
    "a quick exit": "import os\nprint(3)\nos._exit(0)",
    "an exit status": "print(3)\nexit(4)",
    "an exit with words": "raise SystemExit('no')",
    "an exception": "print(3)\n1 / 0",
    "a fork": "import os\nif os.fork(): os.wait()\nprint(3)",
    "__main__": "import __main__, sys\nprint(sorted(vars()), vars(__main__) is vars(), __file__)\n"
    "print(__name__, __spec__, __package__, type(__loader__), sys.argv, sys.orig_argv, sys.path)",
    "flags": "import sys\nprint(sys.flags, sys.getrecursionlimit(), sys.prefix, hash('a'))",
    "deep recursion": "import sys\nsys.setrecursionlimit(10**6)\n"
    "def f(n): return n and 1 + f(n - 1)\nprint(f(200_000))",
    "deep recursion through C": "import functools, sys\nsys.setrecursionlimit(10**6)\n"
    "f = functools.cache(lambda n: n and 1 + f(n - 1))\nprint(f(50_000))",
    "recursion at the limit": "def f(n): return n and 1 + f(n - 1)\nprint(f(1000))",
    "limits": "import resource as r\nprint([r.getrlimit(n) for n in range(10)])",
    "descriptors": "import os\nprint(sorted(os.listdir('/proc/self/fd')))",
    "streams": "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr:\n"
    "    print(s.encoding, s.errors, s.line_buffering, s.isatty(), type(s.buffer))",
    "reading again": "import sys\nprint(input(), sys.stdin.seek(0), sys.stdin.read())",
    "the input's size": "import os\nprint(os.read(0, os.fstat(0).st_size))",
    "modules": "import sys\nprint(sorted(sys.modules))",
    "a forgotten import": "print(select)",
    "a forgotten submodule": "import ctypes\nprint(ctypes.util)",
    "signals": "import signal as s\nprint([s.getsignal(n) for n in range(1, 32)])\n"
    "print(s.pthread_sigmask(s.SIG_BLOCK, ()), s.set_wakeup_fd(-1))",
    "the environment": "import os\nhere = os.getcwd()\n"
    "print(sorted((k, v.replace(here, '.')) for k, v in os.environ.items()), os.listdir())\n"
    "print(os.umask(0))",
    "state left behind": "import builtins, sys\nprint(hasattr(builtins, 'x'), len(sys.path))\n"
    "builtins.x = 1\nsys.path.append('x')",
    "a module of its own": "import helper\nprint(helper.x)",
    "a module like the supervisor's": "import supervisor\nprint(supervisor.x)",
}


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUDGE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        runner = Runner("auto", 1, Observer())
    yield runner
    runner.close()


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_does_the_same_either_way(runner, tmp_path, name):
    texts = {"main.py": SCRIPTS[name], "helper.py": "x = 1", "supervisor.py": "x = 2"}
    files = {file: runner.cache.store([text.encode()]) for file, text in texts.items()}
    source = Source(load_workspace(tmp_path).languages["python"], files, "main.py", ("main.py",))
    with runner.slot() as slot:
        launch = runner.builder.build(source, slot.box).launch(DEFAULT_LIMITS)
        launch = replace(launch, stdin=runner.cache.store([b"1 2\n"]).path)

        def seen(launcher):
            run = slot.box.run(replace(launch, launcher=launcher))
            written = {path.name: path.read_text() for path in Path(run.files.work).iterdir()}
            last_words = run.files.stderr_ends()[1].splitlines()[-1:]
            return run.status, Path(run.files.stdout).read_text(), written, last_words

        assert seen("warm") == seen("warm") == seen("fresh")


@pytest.mark.parametrize(
    "name", [name for name in SCRIPTS if re.search("final|unclosed|exit|late|exception", name)]
)
def test_a_script_ends_the_same_when_its_prompts_are_ignored(runner, tmp_path, name):
    files = {"main.py": runner.cache.store([SCRIPTS[name].encode()])}
    plain = Source(load_workspace(tmp_path).languages["python"], files, "main.py", ("main.py",))
    with runner.slot() as slot:

        def seen(source, launcher):
            executable = runner.builder.build(source, slot.box, warm_limits=DEFAULT_LIMITS)
            run = slot.box.run(replace(executable.launch(DEFAULT_LIMITS), launcher=launcher))
            written = {path.name: path.read_text() for path in Path(run.files.work).iterdir()}
            return run.status, Path(run.files.stdout).read_text(), written

        quiet = harnessed(plain, Harness(ignore_prompts=True), runner.cache)
        assert seen(quiet, "warm") == seen(quiet, "fresh") == seen(plain, "fresh")


def test_syntax_is_checked_warm_but_an_error_is_the_ordinary_builds(runner, tmp_path, monkeypatch):
    python = load_workspace(tmp_path).languages["python"]
    with runner.slot() as slot:
        launchers, run = [], slot.box.run
        monkeypatch.setattr(slot.box, "run", lambda go: launchers.append(go.launcher) or run(go))

        def build(helper):
            files = {"a.py": runner.cache.store([b"1 / 0"]), "b.py": runner.cache.store([helper])}
            source = Source(python, files, "a.py", tuple(files))
            runner.builder.build(source, slot.box, warm_limits=DEFAULT_LIMITS)

        build(b"exit(1)")
        assert launchers == ["warm"]
        with pytest.raises(CompileError, match=r'b\.py", line 2'):
            build(b"\nreturn")
        assert launchers[1:3] == ["warm", "fresh"]


@pytest.fixture
def ten_cases(ws):
    for number in range(2, 11):
        ws.case(f"cases/{number}", f"{number} 0\n", f"{number}\n")


def only_when_warm(then):
    return f"import sys\nif sys._getframe().f_back: {then}\n"


@pytest.mark.usefixtures("ten_cases")
def test_it_is_on_unless_the_language_says_otherwise(ws):
    ws.solution("a.py", only_when_warm(ADD.strip()))
    assert ws.run().verdicts == {"a.py": "AC"}
    ws.write("judge.yaml", "languages: {python: {warm: false}}")
    assert ws.run().verdicts == {"a.py": "WA"}


@pytest.mark.usefixtures("ten_cases")
def test_a_failure_or_a_figure_near_a_limit_is_left_to_an_ordinary_run(ws):
    whens = {"wa": "print(0)", "re": "exit(1)", "big": "x = b'x' * (40 << 20)"}
    whens["slow"] = "sum(iter(lambda: __import__('time').process_time() < 0.4, False))"
    ws.files({f"{name}.py": only_when_warm(then) + ADD for name, then in whens.items()}, "in")
    results = ws.run("p", "--memory-limit=64", *ws.root.glob("in/*")).says(0).results
    assert results["big.py"]["cases"][0]["memory_bytes"] < 30 << 20
    assert results["slow.py"]["cases"][0]["cpu_s"] < 0.25


@pytest.mark.usefixtures("ten_cases")
def test_each_case_draws_its_own_random_numbers(ws):
    ws.spec("checker: {type: icpc, run: check.py}")
    ws.write(
        "problems/p/check.py",
        "import sys\nopen(sys.argv[3] + '/judgemessage.txt', 'w').write(input())\nexit(42)",
    )
    cases = ws.result("a.py", "import random\nprint(random.random())")["cases"]
    assert len({case["message"] for case in cases}) == 10


@pytest.mark.usefixtures("ten_cases")
def test_the_interpreter_that_it_inherits_holds_no_case_and_no_other_script(ws):
    ws.case("samples/1", "1 2\n", "3\n")
    ws.case("cases/2", "271828182845904 0\n", "271828182845904\n")
    ws.solution("a.py", f"kept = '314159265358979'\n{ADD}")
    source = r"""
        import re, sys
        if not sys._getframe().f_back: exit(1)
        found = set()
        with open('/proc/self/mem', 'rb') as memory:
            for start, end in re.findall(r'(\w+)-(\w+) rw', open('/proc/self/maps').read()):
                memory.seek(int(start, 16))
                content = memory.read(int(end, 16) - int(start, 16))
                found.update(re.findall(rb'(?:27182|31415)\d{10}', content))
        if not found: print(sum(map(int, input().split())))
    """
    ws.solution("b.py", textwrap.dedent(source))
    assert ws.run("-j1").verdicts == {"a.py": "AC", "b.py": "AC"}
