"""Derive a time limit from the jury's solutions, for a package that states none."""

import math

from msgspec.structs import replace

from judge.errors import UsageError
from judge.files.atomic import write_file
from judge.files.cache import fingerprint
from judge.judging.engine import Engine
from judge.judging.observer import Observer
from judge.judging.options import Options
from judge.judging.planning import prepare_suite, submission_of
from judge.judging.schedule import judge_jobs
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.report import SolutionResult
from judge.model.verdict import Verdict

_MEASURING_LIMIT_S = 300.0


def with_derived_limit(
    engine: Engine, problem: Problem, options: Options, observer: Observer
) -> tuple[Problem, dict[str, SolutionResult]]:
    """The problem with its limit set, and the results of any solutions that ran to set it.

    The figure is kept for this host, so later runs are quick and hold solutions to the same limit.
    """
    rule = problem.derived_limit
    assert rule is not None
    suite = prepare_suite(engine, problem, list(problem.cases), observer)
    generous = replace(options, time_limit_s=_MEASURING_LIMIT_S, time_factor=1.0)
    solutions = (each for each in problem.solutions if each.name in rule.solutions)
    jobs = [Job(suite, submission_of(each, problem, generous, engine.cache)) for each in solutions]
    sources = [job.submission.source for job in jobs]
    memo = engine.cache.root / "limits" / fingerprint(suite, sources, engine.host.name)[:32]
    measured: dict[str, SolutionResult] = {}
    try:
        slowest_s, origin = float(memo.read_text()), "an earlier measurement of"
    except (FileNotFoundError, ValueError):
        observer.planned(jobs)
        for _, result in judge_jobs(engine, jobs, observer):
            measured[result.solution] = result
            observer.solution_judged(result)
        times = [
            each.cpu_s
            for each in measured.values()
            if each.cpu_s and each.verdict is not Verdict.TLE
        ]
        if not times:
            reasons = (
                each.message or getattr(each.first_failure, "message", "")
                for each in measured.values()
            )
            raise UsageError(
                f"{problem.id} states no time limit, and no accepted solution runs here to derive "
                f"one from; give --time-limit\n{next(reasons, '')}".strip()
            ) from None
        slowest_s, origin = max(times), "measuring"
        if all(each.verdict is not Verdict.JE for each in measured.values()):
            write_file(memo, str(slowest_s))
    time_s = max(1, math.ceil(slowest_s * rule.multiplier / rule.resolution_s)) * rule.resolution_s
    observer.note(
        f"{problem.id}: time limit {time_s:g} s, from {origin} the jury's solutions "
        f"({slowest_s:.2f} s × {rule.multiplier:g}, rounded up)"
    )
    return replace(problem, limits=replace(problem.limits, time_s=time_s)), measured
