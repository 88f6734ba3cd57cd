"""From an export to marks and feedback."""

import csv
import json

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
