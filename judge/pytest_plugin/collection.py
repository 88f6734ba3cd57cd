"""The tests that `pytest --judge` adds."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from judge.api import judge_solutions
from judge.errors import JudgeError, explained_os_errors
from judge.model.problem import Problem, Solution
from judge.model.verdict import Verdict
from judge.reports import wording
from judge.reports.wording import failure_lines
from judge.running.selection import load_problems
from judge.spec.workspace import find_root, problem_folders


class Collection:
    def __init__(self, config: pytest.Config) -> None:
        start = config.invocation_params.dir
        root = find_root(start) or config.rootpath
        try:
            with explained_os_errors():
                self._problems = load_problems((), root)
        except JudgeError as error:
            raise pytest.UsageError(str(error)) from None
        self._own_folders = {root / "solutions", root / "problems"}
        self._own_folders.update(problem_folders(self._problems[0].workspace))
        contests = {each for folder in self._own_folders for each in folder.parents}
        contests -= {root, *root.parents}
        # pytest would import a solution that it is given, which runs it unconfined.
        paths = {word: (start / word.partition("::")[0]).resolve() for word in config.args}
        self._named = [path for path in paths.values() if self._is_own(path) or path in contests]
        config.args = [word for word, path in paths.items() if not self._is_own(path)]

    def _is_own(self, path: Path) -> bool:
        return not self._own_folders.isdisjoint((path, *path.parents))

    def pytest_report_header(self) -> list[str]:
        return [f"judge: warning: {text}" for each in self._problems for text in each.warnings]

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return self._is_own(collection_path) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        for problem in self._problems:
            for solution in problem.solutions:
                places = (solution.program.path, problem.folder)
                if not self._named or any(p.is_relative_to(n) for p in places for n in self._named):
                    path = solution.program.path
                    node = _SolutionFile.from_parent(session, path=path, nodeid=solution.name)
                    node.subject = (problem, solution)
                    items += session.genitems(node)


class _SolutionFile(pytest.File):
    subject: tuple[Problem, Solution]

    def collect(self) -> Iterator[pytest.Item]:
        item = _SolutionItem.from_parent(self, name=self.subject[0].id)
        item.subject = self.subject
        yield item


class _SolutionItem(pytest.Item):
    subject: tuple[Problem, Solution]

    def runtest(self) -> None:
        problem, solution = self.subject
        if solution.unsupported:
            pytest.skip(solution.unsupported)
        try:
            (result,) = judge_solutions(problem, solution.program.path).results
        except JudgeError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if result.verdict is Verdict.SKIP:
            pytest.skip(wording.cause(result))
        if not result.as_expected:
            pytest.fail(
                "\n".join([wording.headline(result), *failure_lines(result)]), pytrace=False
            )

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.subject[1].name
