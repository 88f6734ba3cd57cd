"""Check an input against a problem's `input:` block and its validator programs."""

from pathlib import Path

from msgspec.structs import replace

from judge.display import head
from judge.grading.execution import breach_of, execute, tool_launch
from judge.inputs.errors import InvalidInputError
from judge.inputs.language.compiler import compile_block
from judge.inputs.validate import every_bound, validate
from judge.model.job import ReadyCase
from judge.model.problem import Problem
from judge.prepare.cases import Toolbox
from judge.programs.runner import Runner, Slot


class InputValidator:
    def __init__(self, runner: Runner, problem: Problem, toolbox: Toolbox) -> None:
        self._runner = runner
        self._limits = problem.tool_limits
        self._grammar = compile_block(problem.input_block) if problem.input_block else None
        self._validators = [(each, toolbox.tool(each.program)) for each in problem.validators]
        self._reached: set[str] = set()

    def complaint(self, slot: Slot, case: ReadyCase) -> str:
        """Why the case's input is invalid; empty if it is valid."""
        path, by_name = case.input.path, case.settings.validator_args
        if self._grammar:
            try:
                self._reached |= validate(self._grammar, Path(path).read_bytes()).reached
            except InvalidInputError as error:
                return str(error)
        for validator, tool in self._validators:
            executable = self._runner.build_tool(tool, slot.box)
            own = by_name.get(validator.program.path.stem, by_name.get("", ()))
            launch = tool_launch(executable, self._limits, (*tool.args, *own, *case.settings.args))
            launch = replace(launch, stdin=path, files=(*launch.files, *case.placed_files()))
            execution = execute(slot.box, executable, launch)
            if breach_of(execution.run, self._limits):
                execution.require_success(f"the validator {tool.name}")
            if execution.run.status not in validator.valid_statuses:
                with execution.output() as output:
                    said = execution.stderr() or head(output.read(1024))
                return f"{tool.name} refuses it (status {execution.run.status})\n{said}".strip()
        return ""

    def unreached_bounds(self) -> list[str]:
        """Those that none of the inputs seen so far meets."""
        bounds = every_bound(self._grammar) if self._grammar else []
        return [bound for bound in bounds if bound not in self._reached]
