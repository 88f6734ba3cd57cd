"""A problem's own programs, gathered once, and the suite that judges with them."""

from judge.errors import NotAProgramError, UsageError
from judge.files.cache import Cache
from judge.files.places import shown
from judge.model.checking import Referee
from judge.model.job import ReadyCase, Source, Suite, Tool
from judge.model.problem import Problem
from judge.model.program import Program
from judge.programs.bundle import bundle


class Toolbox:
    """A problem's own programs. Each one's files are read once, however many cases use it."""

    def __init__(self, problem: Problem, cache: Cache) -> None:
        self._problem = problem
        self._cache = cache
        self._sources: dict[object, Source] = {}

    def tool(self, program: Program, *, trusted: bool = True) -> Tool:
        """The reference is not `trusted`: it sees no more than it does when it is judged."""
        name = shown(program.path, self._problem.folder if self._problem.origin.archive else None)
        # Arguments matter only where they may name a data file.
        key = (program.path, trusted, *(word for word in program.args if not word.isdigit()))
        if key not in self._sources:
            languages = self._problem.workspace.languages
            try:
                self._sources[key] = bundle(program, languages, self._cache, trusted=trusted)
            except NotAProgramError as error:
                raise UsageError(f"{name}: {error}") from None
        return Tool(name, self._sources[key], program.args)

    def trial_suite(self, *cases: ReadyCase) -> Suite:
        """The problem's way of judging, over these cases alone: it has no groups, and is partial.

        It serves cases that are not part of the problem, or not yet. With none, it is enough
        to build a solution or a checker.
        """
        problem = self._problem

        def gathered(referee: Referee[Program]) -> Referee[Tool]:
            return Referee(referee.protocol, self.tool(referee.program), referee.scale)

        return Suite(
            problem=problem.id,
            cases=cases,
            points=problem.points,
            files=problem.rules.files,
            comparison=problem.rules.comparison,
            groups=(),
            tool_limits=problem.rules.tool_limits,
            checkers=tuple(map(gathered, problem.rules.checkers)),
            interactor=gathered(problem.rules.interactor) if problem.rules.interactor else None,
            partial=True,
            kind=problem.rules.kind,
            passes=problem.rules.passes,
            places_submission=problem.rules.places_submission,
            limits_all_output=problem.rules.limits_all_output,
        )
