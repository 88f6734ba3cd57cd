"""Make strings: words, lines of text, and matches of a pattern."""

from judge.inputs.generate import patterns
from judge.inputs.generate.choosing import StuckError
from judge.inputs.generate.shaped.context import Context
from judge.inputs.language.automaton import Automaton
from judge.inputs.language.domains import Matches, Strings
from judge.inputs.language.structure import Variable
from judge.inputs.shapes.strings import STRINGS

# One letter in this many is a space, in random text.
_WORD_LENGTH = 6
# So many codes divide evenly among up to 16 options, and the last code picks the last option.
_PATTERN_CODES = 720_720


class WordMaker:
    def __init__(self, context: Context, variable: Variable) -> None:
        assert isinstance(variable.domain, Strings)
        self._name = variable.name
        self._domain = domain = variable.domain
        self._random = context.random
        self._plan = context.plan
        self._shape = context.shape_of(variable.name, "string", STRINGS)
        self._letters = domain.alphabet.replace(" ", "")
        self._options: dict[tuple[int, frozenset[int]], list[tuple[str, int]]] = {}

    def word(self, length: int, low: int, high: int, *, is_random: bool = False) -> str:
        """A pattern may need another length, within the bounds."""
        if isinstance(self._domain, Matches):
            return self._match(self._domain.automaton, length, low, high, is_random)
        codes = self._codes(length, len(self._letters) - 1, is_random)
        letters = list(map(self._letters.__getitem__, codes))
        if self._domain.takes_rest and (is_random or self._shape not in ("same", "last-letter")):
            for place in self._random.many(length // _WORD_LENGTH + (length > 2), 1, length - 2):
                if " " not in (letters[place - 1], letters[place + 1]):
                    letters[place] = " "
        return "".join(letters)

    def _codes(self, length: int, last: int, is_random: bool) -> list[int]:
        if shape := "random" if is_random else self._shape:
            return STRINGS[shape](self._random, length, last)
        return patterns.draw(self._plan.pattern, self._random, length, *self._plan.narrow(0, last))

    def _match(self, automaton: Automaton, wish: int, low: int, high: int, is_random: bool) -> str:
        if (length := automaton.fitting_length(wish, low, high)) is None:
            raise StuckError(f"the pattern of {self._name}")
        state, letters = 0, list[str]()
        for code in self._codes(length, _PATTERN_CODES - 1, is_random):
            left = length - len(letters) - 1
            key = state, automaton.finishing(left)
            if key not in self._options:
                moves = automaton.moves[state].items()
                self._options[key] = [move for move in moves if move[1] in key[1]]
            options = self._options[key]
            if options[0][0] == " " and not (left and letters):
                options = options[1:] or options
            letter, state = options[code % len(options)]
            letters.append(letter)
        return "".join(letters)
