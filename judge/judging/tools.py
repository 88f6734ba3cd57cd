"""Gather a problem's own programs."""

from judge.errors import UsageError
from judge.files.cache import Cache
from judge.files.text import shown
from judge.model.job import Source, Tool
from judge.model.problem import Problem, Program
from judge.programs.bundle import NotAProgramError, bundle


class Toolbox:
    """Reads each program's files once, however many cases use it."""

    def __init__(self, problem: Problem, cache: Cache) -> None:
        self._problem = problem
        self._cache = cache
        self._sources: dict[object, Source] = {}

    def tool(self, program: Program, *, trusted: bool = True) -> Tool:
        """The reference is not `trusted`: it sees no more than it does when it is judged."""
        name = shown(program.path)
        # Arguments matter only where they may name a data file.
        key = (program.path, trusted, *(word for word in program.args if not word.isdigit()))
        if key not in self._sources:
            languages = self._problem.workspace.languages
            try:
                self._sources[key] = bundle(program, languages, self._cache, trusted=trusted)
            except NotAProgramError as error:
                raise UsageError(f"{name}: {error}") from None
        return Tool(name, self._sources[key], program.args)
