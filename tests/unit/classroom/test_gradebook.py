from judge.classroom.feedback import render_feedback
from judge.classroom.gradebook import Mark, Row, render_gradebook
from tests.support.results import failed, solution

MARKS = (
    Mark("a", solution("a.py"), "a.py"),
    Mark("b", note="no file"),
    Mark("c", failed("c.py", "JE", message="SECRET"), "c.py", "not judged"),
)


def test_cells_stay_text_and_a_judge_error_is_no_zero():
    book = render_gradebook("abc", [Row("=Zoë", "@1", "", MARKS, ("late",))])
    assert book.decode().splitlines() == [
        "\ufeffstudent,id,a,b,c,total,notes",
        "'=Zoë,'@1,100,0,,100,late | b: no file | c: not judged",
    ]


def test_feedback_keeps_a_judge_error_from_the_student_and_a_name_as_text():
    text = render_feedback(
        Row("<img>", "", "", MARKS), {mark.problem: () for mark in MARKS}
    ).decode()
    assert "Total so far: 100" in text
    assert "c: not marked yet" in text
    assert "SECRET" not in text
    assert "<img" not in text
