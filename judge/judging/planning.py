"""Turn a problem and its solutions into jobs."""

from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, did_you_mean
from judge.files.cache import Cache
from judge.files.text import shown
from judge.judging.engine import Engine
from judge.judging.observer import Observer
from judge.judging.options import Options
from judge.judging.preparation import prepare_cases
from judge.judging.tools import Toolbox
from judge.loaders.blocks import input_checker
from judge.loaders.groups import matches_any
from judge.loaders.native import SPEC_FILE
from judge.model.checking import Referee
from judge.model.job import ReadyCase, Source, Submission, Suite, Tool
from judge.model.problem import Case, Group, Problem, Program, Solution
from judge.programs.bundle import NotAProgramError, bundle


def selected_cases(problem: Problem, globs: tuple[str, ...]) -> list[Case]:
    if not problem.cases:
        raise UsageError(f"{shown(problem.folder)}: no cases; add samples/1.in and samples/1.out")
    return [case for case in problem.cases if not globs or matches_any(case.name, globs)]


def prepare_suite(engine: Engine, problem: Problem, cases: list[Case], observer: Observer) -> Suite:
    ready = prepare_cases(engine, problem, cases, observer)
    partial = len(cases) < len(problem.cases)
    groups = tuple(_with_members(group, ready) for group in problem.groups)
    for group in groups:
        if not group.cases and not partial:
            cause = f"no case lies within the bounds of the group '{group.name}'"
            raise UsageError(f"{shown(problem.folder / SPEC_FILE)}: groups: {cause}")
    suite = ungrouped_suite(engine, problem, ready)
    return replace(suite, groups=groups, partial=partial)


def ungrouped_suite(engine: Engine, problem: Problem, cases: tuple[ReadyCase, ...]) -> Suite:
    """For judging cases that are not part of the problem, or not yet."""
    toolbox = Toolbox(problem, engine.cache)

    def gathered(referee: Referee[Program]) -> Referee[Tool]:
        return Referee(referee.protocol, toolbox.tool(referee.program), referee.scale)

    return Suite(
        problem=problem.id,
        cases=cases,
        points=problem.points,
        files=problem.files,
        comparison=problem.comparison,
        groups=(),
        tool_limits=problem.tool_limits,
        checkers=tuple(map(gathered, problem.checkers)),
        interactor=gathered(problem.interactor) if problem.interactor else None,
        partial=True,
    )


def _with_members(group: Group, cases: tuple[ReadyCase, ...]) -> Group:
    if group.bounds is None:
        return group
    is_valid = input_checker(group.bounds)
    candidates = (case for case in cases if case.name in group.cases)
    members = (case.name for case in candidates if is_valid(Path(case.input.path).read_bytes()))
    return replace(group, cases=tuple(members), bounds=None)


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
        thorough=options.thorough,
    )
