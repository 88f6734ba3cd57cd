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
from judge.judging.tools import ungrouped_suite
from judge.loaders.blocks import input_checker
from judge.loaders.groups import matches_any
from judge.loaders.native import SPEC_FILE
from judge.model.job import ReadyCase, Refusal, Source, Submission, Suite
from judge.model.problem import Case, Group, Problem, Solution
from judge.model.verdict import Verdict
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
    suite = ungrouped_suite(engine.cache, problem, ready)
    return replace(suite, groups=groups, partial=partial)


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
    source: Source | Refusal = Refusal(Verdict.SKIP, solution.unsupported)
    if not solution.unsupported:
        try:
            program = replace(program, overlays=program.overlays or problem.overlays)
            source = bundle(program, languages, cache, trusted=False)
        except NotAProgramError as error:
            source = Refusal(Verdict.CE, str(error))
    factor = source.language.time_factor if isinstance(source, Source) else 1.0
    return Submission(
        name=solution.name,
        source=source,
        limits=options.limits(problem.limits, factor),
        expectation=solution.expectation,
        all_cases=options.all_cases,
        skip_missing=options.skip_missing,
        thorough=options.thorough,
    )
