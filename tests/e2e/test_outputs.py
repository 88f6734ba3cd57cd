"""No output option replaces a file that the user needs."""

import pytest

from tests.support.workspace import ADD, snapshot


@pytest.mark.parametrize(
    "words",
    [
        "run p --csv in/a.py in/b.py",
        "run p in/a.py --html in/a.py",
        "run p in/empty.py --json in/empty.py",
        "run p in/a.py --json link.json",
        "run p in/a.py --resume j --json j",
        "run p in/a.py --resume new.json --json ./new.json",
        "run p in/a.py --json old.json",
        "run p in/a.py --json out --csv in/../out",
        "run p in/a.py --csv problems/p/samples/1.out",
        "verify p --json problems/p/data.json",
        "report r.json --json r.json",
    ],
)
def test_an_output_that_names_something_needed_is_refused(ws, words):
    ws.files({"a.py": ADD, "b.py": ADD, "empty.py": ""}, "in")
    ws.files({"problems/p/data.json": "[1]", "r.json": '{"format":1}'})
    ws.files(dict.fromkeys(("j", "old.json"), '{"journal":"judge","format":1}\n'))
    (ws.root / "link.json").symlink_to("in/a.py")
    before = snapshot(ws.root)
    ws.judge(*words.split()).says(2, "error: --")
    assert snapshot(ws.root) == before


def test_a_report_an_empty_file_and_a_file_named_like_a_report_are_replaced(ws):
    ws.solution("a.py", ADD)
    ws.files({"empty": "", "stale.xml": "stale"})
    words = [
        "run",
        "--json",
        "problems/p/last",
        "--csv",
        "empty",
        "--junit",
        "stale.xml",
        "--html",
        "page",
    ]
    for _ in range(2):
        ws.judge(*words).says(0)
    assert "a.py" in (ws.root / "stale.xml").read_text()
    assert "a.py" in (ws.root / "empty").read_text()
