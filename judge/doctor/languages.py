"""Each language's self-test: build a small program, and judge it on one case."""

from typing import Literal, NamedTuple

from judge.model.checking import Comparison
from judge.model.job import Job, ReadyCase, Source, Submission, Suite
from judge.model.language import Language
from judge.model.problem import DEFAULT_LIMITS, TOOL_LIMITS, IoFiles
from judge.model.verdict import Verdict
from judge.programs.runner import Runner
from judge.programs.toolchain import MissingToolchainError
from judge.reports.failure import failure_lines
from judge.running.scheduler import judge_in_turn


class Check(NamedTuple):
    name: str
    state: Literal["ok", "missing", "untested", "FAILED"]
    detail: str


def check_language(runner: Runner, language: Language) -> Check:
    try:
        tool = runner.builder.toolchain(language).tools.get("{tool}", "")
    except MissingToolchainError as error:
        return Check(language.name, "missing", str(error))
    if not language.self_test:
        return Check(language.name, "untested", f"{tool}; add a self_test to try it")
    result = judge_in_turn(runner, _self_test(runner, language))
    if result.verdict is Verdict.AC:
        return Check(language.name, "ok", tool)
    return Check(language.name, "FAILED", "\n".join([result.verdict, *failure_lines(result)]))


def _self_test(runner: Runner, language: Language) -> Job:
    name = "Main" + language.extensions[0]
    program, given, answer = (
        runner.cache.store([text.encode()]) for text in (language.self_test, "20 22\n", "42\n")
    )
    case = ReadyCase("sum", given, answer)
    suite = Suite("self-test", (case,), 1, IoFiles(), Comparison(), (), TOOL_LIMITS)
    source = Source(language, {name: program}, name, (name,), "Main")
    return Job(suite, Submission(name, source, DEFAULT_LIMITS))
