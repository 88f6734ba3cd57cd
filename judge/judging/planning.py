"""Turn a problem and its solutions into jobs."""

from fnmatch import fnmatchcase

from msgspec.structs import replace

from judge.errors import UsageError, did_you_mean
from judge.files.cache import Cache
from judge.files.text import shown
from judge.judging.engine import Engine
from judge.judging.observer import Observer
from judge.judging.options import Options
from judge.judging.preparation import prepare_cases
from judge.model.job import Source, Submission, Suite
from judge.model.problem import Case, Problem, Solution
from judge.programs.bundle import NotAProgramError, bundle


def selected_cases(problem: Problem, globs: tuple[str, ...]) -> list[Case]:
    if not problem.cases:
        raise UsageError(f"{shown(problem.folder)}: no cases; add samples/1.in and samples/1.out")
    return [case for case in problem.cases if not globs or _is_selected(case.name, globs)]


def _is_selected(name: str, globs: tuple[str, ...]) -> bool:
    """A folder selects what is in it, and a case may be named without its folder."""
    spellings = (name, name.rpartition("/")[2])
    return any(
        glob in spellings
        or name.startswith(glob.rstrip("/") + "/")
        or any(fnmatchcase(spelling, glob) for spelling in spellings)
        for glob in globs
    )


def prepare_suite(engine: Engine, problem: Problem, cases: list[Case], observer: Observer) -> Suite:
    return Suite(
        problem=problem.id,
        cases=prepare_cases(engine, problem, cases, observer),
        points=problem.points,
        files=problem.files,
        comparison=problem.comparison,
        groups=problem.groups,
        tool_limits=problem.tool_limits,
        partial=len(cases) < len(problem.cases),
    )


def submission_of(
    solution: Solution, problem: Problem, options: Options, cache: Cache
) -> Submission:
    languages, program = problem.workspace.languages, solution.program
    if options.language:
        if options.language not in languages:
            hint = did_you_mean(options.language, languages)
            raise UsageError(f"unknown language '{options.language}'{hint}")
        program = replace(program, language=options.language)
    source: Source | str
    try:
        source = bundle(program, languages, cache, trusted=False)
        factor = source.language.time_factor
    except NotAProgramError as error:
        source, factor = str(error), 1.0
    return Submission(
        name=solution.name,
        source=source,
        limits=options.limits(problem.limits, factor),
        expectation=solution.expectation,
        all_cases=options.all_cases,
        skip_missing=options.skip_missing,
    )
