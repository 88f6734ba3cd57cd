"""Grading into a folder that has marks already, and marks that are made by hand."""

import json
import os
import signal

import pytest

from tests.support.exports import gradebook, marks, zipped
from tests.support.rosters import rows_of, table
from tests.support.workspace import ADD, eventually, finish, on_small_disk, snapshot

TIMES = "a, b = map(int, input().split())\nprint(a * b)\n"
HEADER = "student,id,problem,mark,file,comment\n"


@pytest.fixture
def grade(ws):
    ws.files({"samples/1.in": "2 3\n", "samples/1.out": "6\n"}, "problems/q")
    ws.files({"ann/p.py": ADD, "ann/q.py": "print(0)", "bo/p.py": ADD, "bo/q.pdf": ""}, "first")
    ws.files({"ann/q.py": TIMES, "cy/p.py": ADD + "#"}, "late")
    ws.write("roster.csv", "name,id\nAnn,01\nBo,02\nCy,03\n")
    return lambda *words, **options: ws.judge("grade", *words, "--out=out", **options)


BOTH = {"Ann": "100,100", "Bo": "100,", "Cy": "100,0"}


def test_of_several_exports_the_last_that_has_a_file_counts(ws, grade):
    grade("first", "late", "--roster=roster.csv").says(0, "the one named last counts: Ann")
    assert marks(ws) == BOTH


def test_a_late_export_adds_to_the_marks_and_keeps_its_place(ws, grade):
    grade("first", "--roster=roster.csv").says(0, "2 matched, 1 with no submission")
    grade("late").says(0, "kept from an earlier run for Ann, Bo", "Ann (q: 0 to 100)")
    assert marks(ws) == BOTH
    assert "p: 100/100" in (ws.root / "out/feedback/Bo.md").read_text()
    assert (ws.root / "out/programs/p/Bo/p.py").read_text() == ADD
    assert len(json.loads((ws.root / "out/report.json").read_text())["results"]) == 4
    assert "edited" not in grade("first").says(0).text
    assert marks(ws) == BOTH


def test_a_new_download_under_the_old_name_loses_nobody(ws, grade):
    for name in ("ann", "bo"):
        ws.write("in.zip", zipped({f"{name}/p.py": ADD}))
        grade("in.zip").says(0)
    assert marks(ws) == {"ann": "100,0", "bo": "100,0"}


def test_a_row_that_was_misread_goes_once_the_reading_is_mended(ws, grade):
    ws.files({"x-ann/p.py": ADD, "y-bo/p.py": ADD}, "odd")
    grade("odd", "--roster=roster.csv").says(0, "rows of their own: x-ann, y-bo")
    grade("odd", "--students=*-{name}/").says(0, "have gone: x-ann, y-bo")
    assert marks(ws) == {"Ann": "100,0", "Bo": "100,0", "Cy": "0,0"}


def test_one_problem_is_graded_again_and_the_others_stay(ws, grade):
    grade("first", "--roster=roster.csv").says(0)
    ws.write("problems/q/samples/1.out", "0\n")
    grade("first", "--problem=q").says(0, "1 mark changed")
    assert marks(ws) == {"Ann": "100,100", "Bo": "100,", "Cy": "0,0"}
    grade("late", "--problem=q").says(0, "Cy, p: unclear: late was not graded for this problem")


def test_a_mark_from_before_a_change_of_the_problem_is_named(ws, grade):
    grade("first").says(0)
    ws.case("cases/more", "2 2\n", "4\n")
    grade("late").says(0, "the problem has changed since")
    assert "p: judged before the problem changed" in gradebook(ws)["bo"][-1]


def test_overrides_give_marks_files_and_comments(ws, grade):
    ws.files({"question2.txt": TIMES, "p.py": ADD}, "first/cy")
    grade("first", "--roster=roster.csv").says(0, "overrides.csv")
    path = ws.root / "out/overrides.csv"
    assert rows_of(path)[1:] == [["Bo", "02", "q", "", "", ""], ["Cy", "03", "q", "", "", ""]]
    # As a German spreadsheet saves it.
    text = HEADER.replace(",", ";") + "Bo;2;q;7,5;;Use *.py, not PDF!\r\nCy;;q;;question2.txt;\r\n"
    path.write_text(text, "utf-16")
    before = path.read_bytes()
    grade("first").says(0)
    assert marks(ws) == {"Ann": "100,0", "Bo": "100,7.5", "Cy": "100,100"}
    assert path.read_bytes() == before
    feedback = (ws.root / "out/feedback/Bo.md").read_text()
    assert "Total: 107.5/200" in feedback
    assert r"Use \*.py, not PDF!" in feedback


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("anne,,p,5,,", "no student has the name 'anne'"),
        ("ann,9,p,5,,", "no student has the id '9'"),
        ("ann,,r,5,,", "no problem 'r'"),
        ("ann,,p,101,,", "from 0 to 100"),
        ("ann,,p,nan,,", "from 0 to 100"),
        ("ann,,p,,x.py,", "who sent p.py, q.py"),
        ("ann,,p,5,,\nann,,p,6,,", "contradicts"),
    ],
)
def test_an_override_that_cannot_be_followed_stops_the_run(ws, grade, lines, cause):
    ws.write("out/overrides.csv", HEADER + lines)
    before = snapshot(ws.root / "out")
    grade("first").says(2, "out/overrides.csv:", cause)
    assert snapshot(ws.root / "out") == before


def test_a_mark_typed_into_the_gradebook_is_kept(ws, grade):
    grade("first", "--roster=roster.csv").says(0)
    header, ann, bo, cy = rows_of(ws.root / "out/gradebook.csv")
    bo[1], bo[3] = "2", "40"
    ws.write("out/gradebook.csv", table([header, cy, bo, ann], ";"))
    grade("first").says(0, "go to overrides.csv: Bo (q: 40)")
    assert rows_of(ws.root / "out/overrides.csv")[1:] == [["Bo", "02", "q", "40", "", ""]]
    grade("first").says(0)
    assert marks(ws)["Bo"] == "100,40"


def test_namesakes_with_no_id_get_a_line_each(ws, grade):
    ws.write("roster.csv", "name,class\nAnn,A\nAnn,B\n")
    grade("first", "--roster=roster.csv", "--problem=p").says(0)
    path = ws.root / "out/overrides.csv"
    path.write_text(path.read_text().replace("Ann (2),,p,", "Ann (2),,p,3"))
    grade("first", "--problem=p").says(0)
    assert [row[2] for row in rows_of(ws.root / "out/gradebook.csv")] == [
        "p",
        "",
        "3",
        "100",
        "100",
    ]


def visible(ws):
    files = snapshot(ws.root / "out")
    return {path: text for path, text in files.items() if "/out/.sav" not in str(path)}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_while_it_saves_leaves_one_whole_set(ws, grade, number):
    ws.write("roster.csv", "name\n" + "".join(f"s{n}\n" for n in range(1500)) + "ann\nbo\ncy")
    grade("first", "--roster=roster.csv").says(0)
    before = visible(ws)
    process = ws.start("grade", "late", "--out=out")
    eventually(lambda: (ws.root / "out/.saving/feedback").exists() or process.poll() is not None)
    os.kill(process.pid, number)
    finish(process)
    assert visible(ws) == before or marks(ws)["cy"] == "100,0"
    assert len(list((ws.root / "out/feedback").iterdir())) == 1503


def test_a_save_that_was_killed_as_it_moved_is_finished_by_the_next_run(ws, grade):
    grade("first", "late").says(0)
    out = ws.root / "out"
    (out / ".saved").mkdir()
    for name in ("programs", ".marks.json", ".written.json"):
        (out / name).rename(out / ".saved" / name)
    assert "edited" not in grade("late").says(0).text
    assert (out / "programs/p/bo/p.py").exists()
    assert not (out / ".saved").exists()


def test_a_full_disk_is_named(ws, grade):
    grade("first", wrapper=on_small_disk(ws.root / "out")).says(3, "the disk is full")
