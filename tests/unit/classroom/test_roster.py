import pytest

from judge.classroom.exports import Student
from judge.classroom.roster import Enrolled, pair, read_roster
from judge.errors import UsageError


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "r.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "name,id\nJosé Li,12\n",
        "name,id\nJosé\xa0Li,12.0\n---\n",
        "Name;;\r\n;;\r\n STUDENT ID ;Full Name;\r\n\r\n12; José Li ;\r\n;;\r\n",
        "sep=;\nSurname;First name;ID number\nLi;José;12\nLi;José;12",
        "Student\tID\n    Points Possible\t\nJosé Li\t12\nStudent, Test\t99\n",
        'Identifier,"Full name"\n"Participant 12","José Li"\n',
    ],
)
def test_a_roster_as_it_is_saved(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [Enrolled("José Li", ("12",))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no header"), ("a,b\n1,2", "no header"), ("name\n", "no students"), ("name\né", "UTF-8")],
)
def test_a_bad_roster_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=rf"r\.csv.*{cause}"):
        read(tmp_path, text, "cp1252")


@pytest.mark.parametrize(
    ("name", "number"),
    [("José de la Cruz", "7"), ("delacruzjose", "555"), ("x", "12"), ("JDC", ""), ("hw-1-jdc", "")],
)
def test_a_student_is_found_by_name_id_or_login(name, number):
    roster = [Enrolled("Bo", ("7",)), Enrolled("de la Cruz, José", ("0012", "jdc@example.org"))]
    student = Student(name, number, {})
    assert [each.student for each in pair(roster, [student])] == [None, student]


def test_namesakes_are_told_apart_by_id_or_not_at_all():
    roster = [Enrolled("Li Wei", ("1",)), Enrolled("Li Wei", ("2",))]
    second, unknown = Student("Li Wei", "2", {}), Student("Li Wei", "900", {})
    assert [each.student for each in pair(roster, [second])] == [None, second]
    pairings = pair(roster, [unknown])
    assert [each.is_in_doubt for each in pairings] == [True, True, False]
    assert pairings[2].student == unknown
