"""What the page highlights."""

import pytest

from judge.model.checking import Difference
from judge.reports.html.marking import marked_excerpts

CUT = "…" + "5 " * 15


@pytest.mark.parametrize(
    ("difference", "marks"),
    [
        # The first numbers are within a tolerance.
        (Difference("", 1, 2, "1.0 2", "1.00001 3", ("2", "3")), ["2", "3"]),
        (Difference("", 9, 1, "a\nb\nc\nd", "a\nb\nx\nd", ("c", "x")), ["c", "x"]),
        (Difference("", 9, 1, "…\na\nb\nc\n…", "…\na\nb\nx\n…", ("c", "x")), ["c", "x"]),
        (Difference("", 2, 1, "1\n2", "1", ("2", "")), ["2", ""]),
        (Difference("", 1, 900, f"{CUT}77 1", f"{CUT}78 1", ("77", "78")), ["7", "8"]),
        (Difference("", 1, 900, f"{CUT}77", f"… {CUT[1:]}7", ("77", "7")), ["", ""]),
        (Difference("", 1, None, "a bc", "a xy", ('"a bc"', '"a xy"')), ["bc", "xy"]),
        # The answer breaks its lines elsewhere, so its place is not known.
        (Difference("", 1, 2, "5\n7", "5 8", ("7", "8")), ["", "8"]),
        (
            Difference('line 1: extra line "expected a"; missing line "b"', 1, None, "b", "a"),
            ["", ""],
        ),
    ],
)
def test_only_a_sure_difference_is_highlighted(difference, marks):
    sides = marked_excerpts(difference)
    assert [mark for _, mark, _ in sides] == marks
    assert ["".join(side) for side in sides] == [difference.expected, difference.actual]
