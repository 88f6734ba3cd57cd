"""`verify`: judge every solution thoroughly, and check the problem itself."""

from collections.abc import Sequence

from msgspec.structs import replace

from judge.authoring.inspection import Inspection
from judge.authoring.strength import review
from judge.judging.assessment import Assessment, start_engine
from judge.judging.observer import Observer
from judge.judging.options import Options
from judge.judging.scope import scope_of
from judge.loaders.targets import Selection
from judge.model.report import Finding, Report


def verify(selections: Sequence[Selection], options: Options, observer: Observer) -> Report:
    problems = [selection.problem for selection in selections]
    scope = scope_of(selections, options)
    options = replace(options, thorough=True)
    findings: list[Finding] = []
    with start_engine(problems, options, observer) as engine:
        assessment = Assessment(engine, options, observer)
        for selection in scope.selections:
            problem = selection.problem
            is_inspected = problem.folder in scope.inspected
            suite = assessment.add(selection) if selection.solutions or is_inspected else None
            if suite and is_inspected:
                findings += Inspection(engine, problem, suite, observer).findings()
                if not problem.solutions:
                    findings.append(Finding(problem.id, "warning", "there are no solutions"))
        results = assessment.judge()
        for problem in problems:
            findings += review(problem, [each for each in results if each.problem == problem.id])
        order = {problem.id: index for index, problem in enumerate(problems)}
        findings.sort(key=lambda finding: (finding.level == "fault", order[finding.problem]))
        return assessment.report(scope, results, tuple(findings))
