"""A program that uses all of the documented API. Run it in a copy of `batch`."""

import pathlib

import judge

problem = judge.load_problem("groups", root=".")
same = judge.load_problem(pathlib.Path("problems/groups"))
limits = problem.limits
print(isinstance(problem, judge.Problem), problem.id, problem.title, problem.points)
print(problem.folder == same.folder, limits.time_s, limits.memory_bytes, limits.output_bytes)

for report in (
    judge.judge_solutions(problem),
    judge.judge_solutions(
        problem, "solutions/plain/wrong.py", jobs=1, sandbox="off", all_cases=True
    ),
):
    host = report.host
    print(isinstance(report, judge.Report), report.format, report.ok, report.exit_status)
    print(report.findings, report.shard, pathlib.Path(report.root).samefile("."))
    print(host.judge == judge.__version__, host.sandbox, host.cores > 0, host.jobs > 0)
    print(bool(host.name), bool(host.system), isinstance(host.missing_guarantees, tuple))
    print([(each.id, each.title, each.limits.time_s, each.case_count) for each in report.problems])
    for result in report.results:
        print(result.problem, result.solution, result.language, result.verdict, result.expected)
        print(result.as_expected, result.score, result.max_score, result.limits.time_s)
        print(repr(result.message), result.location, result.reproduce)
        print(result.host == host.name, repr(result.worker))
        for group in result.groups:
            print(group.name, group.verdict, group.score, group.max_score, group.message)
        for case in result.cases:
            print(case.name, case.verdict == "AC", case.verdict is judge.Verdict.WA, case.share)
            print(case.cpu_s >= 0, case.wall_s > 0, case.memory_bytes > 0, case.message)
            if evidence := case.evidence:
                print([evidence.input, evidence.difference.line])
                print([evidence.stderr, evidence.transcript])

print([str(verdict) for verdict in judge.Verdict][:9])
try:
    judge.load_problem("no-such-problem")
except judge.UsageError as error:
    print(isinstance(error, judge.JudgeError))
