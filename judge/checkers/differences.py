"""Word a mismatch for the person who has to fix it."""

from collections.abc import Callable

from judge.checkers.excerpts import excerpt, line_at, raw_line_at, token_at
from judge.checkers.positions import line_number, line_offset, token_number, token_offset
from judge.checkers.source import Text, shared_length
from judge.checkers.unordered import Unmatched
from judge.model.checking import Difference

_END = "the end of the output"


def token_difference(answer: Text, output: Text, index: int) -> Difference:
    answer, output = answer.trimmed(), output.trimmed()
    wanted, given = token_offset(answer, index), token_offset(output, index)
    place = output.size if given is None else given
    line, token = line_number(output, place), token_number(output, place)
    if given is None and wanted is not None and index and token_number(answer, wanted) == 1:
        line, token = line + 1, 1  # The output is short of a line, not its last line of a token.
    wanted, given = _where_they_part(answer, wanted, output, given)
    return _contrast(answer, wanted, output, given, token_at, line, token)


def line_difference(answer: Text, output: Text, index: int) -> Difference:
    answer, output = answer.trimmed(), output.trimmed()
    wanted, given = line_offset(answer, index), line_offset(output, index)
    line = index + 1
    # Once one side has ended, empty lines on the other are not the fault: the text after them is.
    if wanted is None and given is not None:
        given, line = _next_text(output, given)
    elif given is None and wanted is not None:
        wanted, line = _next_text(answer, wanted)
    wanted, given = _where_they_part(answer, wanted, output, given)
    return _contrast(answer, wanted, output, given, line_at, line)


def byte_difference(answer: Text, output: Text, offset: int) -> Difference:
    starts_line = output.read(offset - 1, offset) in (b"", b"\n")
    wanted = None if starts_line and offset == answer.size else offset
    given = None if starts_line and offset == output.size else offset
    return _contrast(answer, wanted, output, given, raw_line_at, line_number(output, offset))


def unordered_difference(answer: Text, output: Text, unmatched: Unmatched) -> Difference:
    faults = []
    line = None
    wanted = given = 0
    if unmatched.extra is not None:
        line = unmatched.extra + 1
        given = line_offset(output, unmatched.extra) or 0
        faults.append(f"line {line}: extra line {line_at(output, given)}")
    if unmatched.missing is not None:
        wanted = line_offset(answer, unmatched.missing) or 0
        faults.append(f"missing line {line_at(answer, wanted)}")
    return Difference(
        "; ".join(faults), line, expected=excerpt(answer, wanted), actual=excerpt(output, given)
    )


def _next_text(source: Text, start: int) -> tuple[int, int]:
    """The offset and the line of the first text from `start` on."""
    offset = token_offset(source, 0, start) or start
    return offset, line_number(source, offset)


def _where_they_part(
    answer: Text, wanted: int | None, output: Text, given: int | None
) -> tuple[int | None, int | None]:
    """Move from the starts of two unequal items to their first unequal byte: they may be huge."""
    if wanted is None or given is None:
        return wanted, given
    shared = shared_length(answer, wanted, output, given)
    return wanted + shared, given + shared


def _contrast(
    answer: Text,
    wanted: int | None,
    output: Text,
    given: int | None,
    quote: Callable[[Text, int], str],
    line: int,
    token: int | None = None,
) -> Difference:
    """Set the text at two offsets against each other. None stands for a side that has ended."""
    place = f"line {line}" if token is None else f"line {line}, token {token}"
    expected = _END if wanted is None else quote(answer, wanted)
    actual = _END if given is None else quote(output, given)
    return Difference(
        f"{place}: expected {expected}, got {actual}",
        line,
        token,
        expected=excerpt(answer, answer.size if wanted is None else wanted),
        actual=excerpt(output, output.size if given is None else given),
        quotes=("" if wanted is None else expected, "" if given is None else actual),
    )
