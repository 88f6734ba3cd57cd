"""From a row of a data set to a problem. Each shape of row has one adapter, in `SHAPES`."""

import base64
import builtins
import json
import pickletools
import re
import zlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from judge.datasets import conventions
from judge.datasets.rows import MAX_ROW_BYTES, MalformedError, field, parsed_json, strings_in
from judge.display import listed
from judge.formats.strings import problem_of, python_text
from judge.model.checking import Comparison
from judge.model.problem import Problem
from judge.sources.python import parsed

Fields = dict[str, Any]
Pair = tuple[str, list[str]]

ID_KEYS = ("task_id", "question_id", "problem_id", "id")
_ENTRY_POINT = re.compile(r"(?:Solution\(\)\.)?(\w+)")
_INTEGER = re.compile(r"-?\d+")
_PICKLED_TEXT = ("SHORT_BINUNICODE", "BINUNICODE", "BINUNICODE8", "UNICODE")
_PICKLE_FRAMING = ("PROTO", "FRAME", "MEMOIZE", "BINPUT", "PUT", "STOP")


class Task(NamedTuple):
    """All that a row says. Making a `Problem` of it takes longer, and waits until it is needed."""

    seconds: float
    pairs: Sequence[Pair] = ()
    tests: str | None = None
    function: str = ""
    prelude: str = ""
    comparison: Comparison | None = None
    # What every completion continues; and what one continues if it starts with an indent.
    prompt: str = ""
    starter: str = ""
    # The row's own, as whole programs.
    solutions: Sequence[str] = ()
    offers_numpy: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.pairs and not (self.tests or "").strip()

    def problem(self, *, with_numpy: bool) -> Problem:
        keys = {
            "time_limit": self.seconds,
            "memory_limit": conventions.MEMORY_LIMIT,
            "function": self.function or None,
        }
        prelude = self.prelude + (conventions.NUMPY_PRELUDE if with_numpy else "")
        problem = problem_of(self.pairs, keys, tests=self.tests, prelude=prelude)
        return problem.with_rules(comparison=self.comparison) if self.comparison else problem


class Shape(NamedTuple):
    name: str
    fits: Callable[[Fields], bool]
    read: Callable[[Fields], Task]
    # The fields that it reads.
    keys: str


def _humaneval(row: Fields) -> Task:
    """The tests take the prompt's helpers from the prompt itself, and not from a solution."""
    prompt, own = field(row, "prompt", str), field(row, "canonical_solution", str, "")
    whole = (text for text in (prompt, f"{prompt}\n        pass\n") if parsed(python_text(text)))
    return Task(
        conventions.HUMANEVAL_SECONDS,
        tests=field(row, "test", str),
        function=_function(row, "entry_point"),
        prelude=next(whole, ""),
        prompt=prompt,
        solutions=[prompt + own] if own else [],
    )


def _leetcode(row: Fields) -> Task:
    own = field(row, "completion", str, "") or field(row, "canonical_solution", str, "")
    return Task(
        conventions.HUMANEVAL_SECONDS,
        tests=field(row, "test", str),
        function=_function(row, "entry_point"),
        prelude=field(row, "prompt", str),
        starter=field(row, "starter_code", str, ""),
        solutions=[own] if own else [],
    )


def _is_leetcode(row: Fields) -> bool:
    is_a_method = str(row.get("entry_point")).startswith("Solution().")
    return "test" in row and (
        is_a_method or ("completion" in row and not row.get("canonical_solution"))
    )


def _mbpp(row: Fields) -> Task:
    asserts, own = strings_in(row, "test_list"), field(row, "code", str, "")
    lines = (*strings_in(row, "test_imports"), field(row, "test_setup_code", str, ""), *asserts)
    # Its function may be called `sum`.
    built_in = (name for name in re.findall(r"(?m)^def (\w+)", own) if hasattr(builtins, name))
    return Task(
        conventions.MBPP_SECONDS,
        function=next((name for name in built_in if f"assert {name}(" in "".join(asserts)), ""),
        tests="\n".join(filter(None, lines)) if asserts else "",
        solutions=[own] if own else [],
    )


def _apps(row: Fields) -> Task:
    cases = row if "inputs" in row else field(row, "input_output", dict, {})
    inputs, outputs = (field(cases, key, list, []) for key in ("inputs", "outputs"))
    if len(inputs) != len(outputs):
        raise MalformedError(f"it has {len(inputs):,} inputs, but {len(outputs):,} outputs")
    named = ((part, key) for key in ("fn_name", "entry_point") for part in (cases, row))
    function = next((_function(part, key) for part, key in named if part.get(key)), "")
    starter = field(row, "starter_code", str, "") or field(row, "prompt", str, "")
    own = strings_in(row, "solutions") or filter(None, [field(row, "canonical_solution", str, "")])
    task = Task(
        conventions.APPS_SECONDS,
        function=function,
        prelude=conventions.APPS_PRELUDE,
        comparison=conventions.APPS_RESULT if function else conventions.APPS_OUTPUT,
        starter=starter,
        solutions=[continued(starter, text) for text in own],
        offers_numpy=True,
    )
    if not function:
        pairs = zip(map(_lines, inputs), map(_lines, outputs), strict=True)
        return task._replace(pairs=[(given, [answer]) for given, answer in pairs])
    if all(isinstance(given, str) for given in inputs):
        return task._replace(pairs=list(map(_call_in_json, inputs, outputs)))
    if not all(isinstance(given, list) for given in inputs):
        raise MalformedError("each of a function's 'inputs' must be a list of its arguments")
    is_wrapped = all(isinstance(answer, list) and len(answer) == 1 for answer in outputs)
    answers = [[answer[0], answer] if is_wrapped else [answer] for answer in outputs]
    if any(given and _has_integer_keys(given[0]) for given in inputs):
        task = task._replace(prelude=task.prelude + conventions.INTEGER_KEYS_PRELUDE)
    arguments = ("\n".join(map(json.dumps, given)) for given in inputs)
    texts = (list(map(json.dumps, right)) for right in answers)
    return task._replace(pairs=list(zip(arguments, texts, strict=True)))


def _lines(text: object) -> str:
    if isinstance(text, list) and all(isinstance(line, str) for line in text):
        return "\n".join(text)
    if not isinstance(text, str):
        raise MalformedError("with no 'fn_name', each input and output must be text, or its lines")
    return text


def _has_integer_keys(value: object) -> bool:
    return isinstance(value, dict) and bool(value) and all(map(_INTEGER.fullmatch, value))


def _livecodebench(row: Fields) -> Task:
    cases = [*field(row, "public_test_cases", list, []), *_private_cases(row)]
    if not all(isinstance(case, dict) for case in cases):
        raise MalformedError("each test case must be an object, with 'input' and 'output'")
    pairs = [(field(case, "input", str), [field(case, "output", str)]) for case in cases]
    metadata = field(row, "metadata", dict, {})
    function = _function(metadata, "func_name") if metadata.get("func_name") else ""
    if not function and any(case.get("testtype") == "functional" for case in cases):
        raise MalformedError("its cases call a function, but 'metadata' has no 'func_name'")
    return Task(
        conventions.LIVECODEBENCH_SECONDS,
        pairs=[_call_in_json(given, answer) for given, (answer,) in pairs] if function else pairs,
        function=function,
        prelude=conventions.LIVECODEBENCH_PRELUDE,
        comparison=conventions.LIVECODEBENCH_RESULT
        if function
        else conventions.LIVECODEBENCH_OUTPUT,
        starter=field(row, "starter_code", str, ""),
    )


def _private_cases(row: Fields) -> list[Any]:
    """They may be a string of JSON that is pickled, compressed and in base 64."""
    key = "private_test_cases"
    packed = row.get(key)
    if not isinstance(packed, str) or packed.lstrip()[:1] in ("", "["):
        return field(row, key, list, [])
    try:
        pickled = zlib.decompressobj().decompress(base64.b64decode(packed), MAX_ROW_BYTES)
        # This only lists the pickle's instructions, and carries out none.
        steps = (
            step for step in pickletools.genops(pickled) if step[0].name not in _PICKLE_FRAMING
        )
        first, second = next(steps, None), next(steps, None)
    except (ValueError, zlib.error):
        cause = "is neither JSON nor a whole pickle, or unpacks past the limit on a row"
        raise MalformedError(f"'{key}' {cause}") from None
    if first is None or first[0].name not in _PICKLED_TEXT or second:
        raise MalformedError(f"'{key}' is a pickle of more than a string, so it is not opened")
    return field({key: first[1]}, key, list)


def _call_in_json(given: str, answer: object) -> Pair:
    """A line of JSON for each argument."""
    text = answer if isinstance(answer, str) else json.dumps(answer)
    for line in filter(str.strip, given.split("\n")):
        parsed_json(line, "a line of a function's input")
    parsed_json(text, "a function's output")
    return given, [text]


def _function(fields: Fields, key: str) -> str:
    match = _ENTRY_POINT.fullmatch(field(fields, key, str).strip())
    if match is None or not match[1].isidentifier():
        raise MalformedError(f"'{key}' must be a function's name, or Solution().name")
    return match[1]


def continued(starter: str, completion: str) -> str:
    """A completion that starts with an indent is the body of the starter's function."""
    is_a_body = re.match(r"(\s*\n)?[ \t]+\S", completion)
    return f"{starter.rstrip()}\n{completion}" if is_a_body and "def " in starter else completion


# The first that fits a row is its shape.
SHAPES = (
    Shape(
        "LiveCodeBench",
        lambda row: "public_test_cases" in row or "private_test_cases" in row,
        _livecodebench,
        "public_test_cases private_test_cases metadata starter_code",
    ),
    Shape(
        "MBPP",
        lambda row: "test_list" in row,
        _mbpp,
        "test_list test_setup_code test_imports code",
    ),
    Shape(
        "LeetCodeDataset",
        _is_leetcode,
        _leetcode,
        "prompt test entry_point completion starter_code",
    ),
    Shape(
        "HumanEval",
        lambda row: "test" in row,
        _humaneval,
        "prompt test entry_point canonical_solution",
    ),
    Shape(
        "APPS",
        lambda row: "inputs" in row or "input_output" in row,
        _apps,
        "inputs outputs input_output fn_name entry_point solutions canonical_solution starter_code",
    ),
)


def shape_of(row: Fields) -> Shape:
    for shape in SHAPES:
        if shape.fits(row):
            return shape
    wanted = "'test', 'test_list', 'inputs', 'input_output' or 'public_test_cases'"
    raise MalformedError(f"a problem needs {wanted}; this has {listed(row) or 'no fields'}")
