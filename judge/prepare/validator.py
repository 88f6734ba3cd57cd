"""Check an input against a problem's `input:` block and its validator programs."""

from judge.inputs.errors import InvalidInputError
from judge.inputs.language.compiler import compile_block
from judge.inputs.validate import every_bound, validate_file
from judge.model.job import ReadyCase
from judge.model.problem import Problem
from judge.prepare.cases import Toolbox
from judge.prepare.validator_programs import ValidatorPrograms
from judge.programs.runner import Runner, Slot


class InputValidator:
    def __init__(self, runner: Runner, problem: Problem, toolbox: Toolbox) -> None:
        self._grammar = compile_block(problem.input_block) if problem.input_block else None
        self._programs = ValidatorPrograms(runner, problem, toolbox.tool)
        self._reached: set[str] = set()

    def complaint(self, slot: Slot, case: ReadyCase) -> str:
        """Why the case's input is invalid; empty if it is valid."""
        if self._grammar:
            try:
                with open(case.input.path, "rb") as file:
                    self._reached |= validate_file(self._grammar, file)
            except InvalidInputError as error:
                return str(error)
        return self._programs.complaint(slot, case)

    def unreached_bounds(self) -> list[str]:
        """Those that none of the inputs seen so far meets."""
        bounds = every_bound(self._grammar) if self._grammar else []
        return [bound for bound in bounds if bound not in self._reached]
