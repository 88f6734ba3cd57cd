"""The drafter that makes whole columns where it can, and all else a value at a time."""

from collections.abc import Callable

from judge.inputs.generate import patterns
from judge.inputs.generate.drafting import Columns, Draft, Shortcut
from judge.inputs.generate.plain.columns import ColumnMaker
from judge.inputs.generate.plain.runs import RunMaker
from judge.inputs.language.domains import Strings
from judge.inputs.language.structure import Variable

_LEAST_RUN = 20


class PlainDraft(Draft):
    def fill_axis(self, axis: str, step: Callable[[], None]) -> None:
        names, count = self._grammar.axes[axis].columns, self._count(axis)
        maker = ColumnMaker(self._analysis, self._bounds_ahead, self._values, self._random)
        columns = maker.make(axis, count, self._plan) if count else {}
        self._spend(count * len(columns))
        in_bulk = set(columns)
        if len(columns) < len(names):
            columns = self._step_by_step(
                axis, count, step, columns, self._runs(axis, count, columns)
            )
        for rule in self._grammar.properties:
            if (rule.kind, rule.axis) == ("sorted", axis):
                key = rule.columns[0]
                is_free = key in in_bulk and not self._is_tied_to_its_row(key)
                order = sorted(range(count), key=columns[key].__getitem__)
                for name in (key,) if is_free else names:
                    columns[name] = [columns[name][index] for index in order]
        self._values.update(columns)

    def _runs(self, axis: str, count: int, given: Columns) -> Shortcut | None:
        """The quick way through the axis's steps, where it gives the same values."""
        maker = RunMaker(self._analysis, self._plan, self._random, self._values, axis, given, count)
        return maker.longest_from if count >= _LEAST_RUN and maker.is_usable() else None

    def _is_tied_to_its_row(self, name: str) -> bool:
        shared = (rule.columns for rule in self._grammar.properties if len(rule.columns) > 1)
        return name not in self._analysis.independent or any(name in columns for columns in shared)

    def choose(self, variable: Variable) -> None:
        name, domain = variable.name, variable.domain
        if name in self._values:
            return
        self._spend(1)
        choice = self._choice(variable)
        low, high = domain.codes(self._values)
        if isinstance(domain, Strings):
            length = self._size(name, choice, max(low, int(variable.is_array)), high)
            self._spend(length)
            letters = self._plan.narrow(0, len(domain.alphabet) - 1)
            codes = patterns.draw(self._plan.pattern, self._random, length, *letters)
            self._values[name] = "".join(map(domain.alphabet.__getitem__, codes))
        elif name in self._analysis.sizes:
            self._values[name] = domain.value(self._size(name, choice, low, high))
        else:
            self._values[name] = domain.value(self._value(choice, low, high, self._wish))
