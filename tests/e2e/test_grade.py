"""From an export to marks and feedback."""

import csv
import json

import pytest

from tests.support.exports import zipped
from tests.support.workspace import ADD, snapshot

READ = "a, b = map(int, input().split())\n"
TIMES = READ + "print(a * b)\n"
LEAKY = READ + "import sys; print(a, file=sys.stderr); print(a); assert a < 9, a\n"


def gradebook(ws):
    with open(ws.root / "out/gradebook.csv", encoding="utf-8-sig", newline="") as file:
        return {name: rest for name, *rest in csv.reader(file)}


def test_a_class_is_marked_and_resumed(ws):
    ws.case("cases/big", "987654 1\n", "987655\n")
    ws.files({"samples/1.in": "2 3\n", "samples/1.out": "6\n"}, "problems/q")
    sent = {
        "liana_1_10_p.py": "print(0)",
        "liana_1_12_p-1.py": "import helper\nhelper.go()",
        "liana_1_11_helper.py": f"def go(): {ADD}",
        "liana_1_13_q.zip": zipped({"work/main.py": TIMES}),
        "bo_LATE_2_20_first.py": TIMES,
        "bo_LATE_2_21_second.py": ADD,
        "cy_3_30_p.py": LEAKY,
        "di_4_40_work.py": "print(0)",
        "ed_5_50_all.zip": "junk",
    }
    ws.write("export.zip", zipped(sent))
    ws.write("roster.csv", "Name;ID\nAna Lí;1\nBo;2\nCy;3\nDi;4\nFay;6\n")
    words = ("grade", "export.zip", "--out=out", "--roster=roster.csv", "--resume=journal")
    ws.judge(*words).says(
        0, "rows of their own: ed", "4 marks left empty", "Di, p: unclear: could be work.py"
    )
    book = gradebook(ws)
    assert {name: row[:-1] for name, row in book.items()} == {
        "student": ["id", "p", "q", "total"],
        "Ana Lí": ["1", "100", "100", "200"],
        "Bo": ["2", "100", "100", "200"],
        "Cy": ["3", "0", "0", "0"],
        "Di": ["4", "", "", "0"],
        "Fay": ["6", "0", "0", "0"],
        "ed": ["5", "", "", "0"],
    }
    assert book["Bo"][-1].startswith("late | p: only second.py passes the samples")
    assert book["ed"][-1].startswith("not on the roster | all.zip: cannot unpack")

    feedback = (ws.root / "out/feedback/Cy.md").read_text()
    assert "expected 3, got 1" in feedback
    assert "`cases/big` | RE" in feedback
    assert "98765" not in feedback
    report = (ws.root / "out/report.json").read_text()
    assert "987654" in report
    assert json.loads(report)["host"]["sandbox"] == "strict"

    ws.judge(*words).says(0, "kept 5 of 5")
    assert gradebook(ws) == book


def test_namesakes_get_a_file_each_and_a_judge_error_no_mark(ws):
    folders = {f"Li Wei_{n}_assignsubmission_file": name for n, name in enumerate(("a.py", "p.rs"))}
    ws.files({f"{folder}/{name}": ADD for folder, name in folders.items()}, "in")
    ws.judge("grade", "in", "--out=out", env={"PATH": "/nonexistent"}).says(3, "p: not judged")
    feedback = ws.root / "out/feedback"
    assert "p: 100/100" in (feedback / "Li Wei 0.md").read_text()
    assert "not marked yet" in (feedback / "Li Wei 1.md").read_text()


def test_no_input_is_overwritten(ws):
    ws.files({"in/ana/p.py": ADD, "out/gradebook.csv": "name\nana\n"})
    before = snapshot(ws.root)
    ws.judge("grade", "in", "--out=in/ana").says(2, "among the submissions")
    ws.judge("grade", "in", "--out=out", "--roster=out/gradebook.csv").says(2, "would overwrite")
    assert snapshot(ws.root) == before


def test_match_picks_files_and_feedback_of_an_earlier_run_goes(ws):
    ws.spec("match: '*sum*'")
    ws.files({f"{name}/my_sum.py": "print(0)" for name in ("ana", "bo", "cy")}, "first")
    ws.judge("grade", "first", "--out=out").says(0)
    ws.write("out/feedback/cy.md", "Edited by the teacher.")
    ws.files({"ana/Sum.py": "print(0)", "ana/other.py": ADD, "di/sum.py": ADD}, "second")
    ws.judge("grade", "second", "--out=out").says(0, "not from this run: cy.md")
    assert {each.stem for each in (ws.root / "out/feedback").iterdir()} == {"ana", "cy", "di"}
    assert gradebook(ws)["ana"] == ["", "0", "0", ""]


def test_no_mark_comes_from_another_file_than_the_one_that_is_meant(ws):
    def notebook(code):
        return json.dumps({"cells": [{"cell_type": "code", "source": code}]})

    sent = {"ann_1_10_p.py": "print(0)", "ann_1_11_p.ipynb": notebook(ADD)}
    sent |= {"bob_2_20_p.py": ADD, "bob_2_21_p.ipynb": notebook("print(0)")}
    sent |= {"cy_3_30_p.py": "print(0)", "cy_3_31_p_fixed.py": ADD}
    sent |= {"di_4_40_p.py": "# Your code here.\n", "di_4_41_add.py": ADD}
    sent |= {
        "ed_5_50_hw.zip": zipped({"p.py": "import u", "u.py": "print(0)"}),
        "ed_5_51_u.py": ADD,
    }
    sent |= {"fay_6_60_p.py": ADD, "fay_6_61_p_draft.py": "print(0)"}
    ws.files(sent, "in")
    ws.judge("grade", "in", "--out=out").says(0, "p.py gets WA, but there is also p_fixed.py")
    marks = [row[1] for row in gradebook(ws).values()]
    assert marks == ["p", "100", "0", "", "", "", "100"]


def test_no_library_leads_to_a_classmate(ws):
    ws.files({"ana/p.py": ADD, "bo/p.py": "import subs.ana.p", "cy/p.py": "import shared"}, "subs")
    ws.write("shared.py", ADD)
    ws.judge("grade", "subs", "--out=out", "--library=.").says(0)
    assert [row[1] for row in gradebook(ws).values()] == ["p", "100", "0", "100"]


def test_what_the_teacher_edited_is_kept(ws):
    ws.write("in/ana/p.py", ADD)
    for _ in range(2):
        assert "edited" not in ws.judge("grade", "in", "--out=out").says(0).text
    ws.files({"gradebook.csv": "my marks", "feedback/ana.md": "Well done."}, "out")
    ws.judge("grade", "in", "--out=out").says(0, "gradebook-1.csv", "ana-1.md")
    assert set(snapshot(ws.root / "out/edited").values()) == {b"my marks", b"Well done."}


@pytest.mark.parametrize("start", ["", "# import b\n", "import b\n"])
def test_a_name_in_one_program_does_not_make_it_part_of_another(ws, start):
    ws.files({"samples/1.in": "2 3\n", "samples/1.out": "6\n"}, "problems/b")
    times = 'if __name__ == "__main__":\n    print(eval(input().replace(" ", "*")))'
    ws.files({"add.py": f"{start}{READ}print(a + b)", "b.py": times}, "class/ann")
    ws.files({"p.py": ADD}, "class/bo")
    ws.judge("grade", "class", "--out=out", "--sandbox=auto").says(0)
    assert gradebook(ws)["ann"][1:4] == ["100", "100", "200"]
