"""Invent a class whose true marks are known, and write it out as sites and teachers do."""

import unicodedata
from dataclasses import dataclass, field

from tests.support import rosters
from tests.support.exports import zipped

# Many are a letter, an accent, a blank or an order away from another.
NAMES = (
    *("Anna Lee", "Ann Alee", "Tom Lee", "Li Wei", "Wei Li"),
    *("Nguyễn Văn Anh", "Nguyễn Văn Ánh", "राम शर्मा", "रीमा शर्मा", "José de la Cruz"),
    *("Zoë O'Neil", "Mary-Jane Smith", "Иван Петров", "王 伟", "かと ゆき"),
    *("がと ゆき", "محمد علي", "Łukasz Żak", "Max Sum", "John Smith"),
)
PROGRAMS = {
    "add": {100: "print(a + b)", 50: "print(5)", 0: "print(-1)"},
    "times": {100: "print(a * b)", 50: "print(6)", 0: "print(-2)"},
}
CASES = {
    "add": {"samples/1": ("2 3", "5"), "cases/1": ("4 4", "8")},
    "times": {"samples/1": ("2 3", "6"), "cases/1": ("4 4", "16")},
}
DOCUMENTED = ("moodle", "moodle flat", "canvas", "folders", "zips", "github", "teams", "pattern")
UNDOCUMENTED = ("sections", "blackboard", "dated", "canvas groups", "anonymous", "loose")
_PLAIN_FILE_NAMES = ("{}.py", "my_{}_final.py", "{}/main.py", "src/{}.py.txt")
_AWKWARD_FILE_NAMES = (
    "work{n}.py",
    "question{n}.txt",
    "answer{n}",
    "{}.pdf",
    "{}.rar",
    "{}.py.bak",
)


@dataclass
class Student:
    name: str
    login: str
    # The site's number for them, and the school's.
    number: int
    id: str
    marks: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    team: str = ""
    is_enrolled: bool = True


def invent(rng, is_awkward):
    names = rng.sample(NAMES, 7)
    if is_awkward and rng.random() < 0.4:
        names[1] = names[0]
    # The school's ids may well be the site's numbers, dealt out differently.
    numbers, ids = rng.sample(range(101, 113), 7), rng.sample(range(101, 113), 7)
    logins = rng.sample(["lee", "a-lee", "li", "wei7", "x1", "x01", "j.smith", "max", "zo"], 7)
    students = []
    for name, login, number, school_id in zip(names, logins, numbers, ids, strict=True):
        login = "anna-lee" if name == "Anna Lee" and names.count(name) == 1 else login
        student = Student(name, login, number, str(school_id if is_awkward else school_id + 5000))
        student.marks = dict.fromkeys(PROGRAMS, 0)
        if len(students) < 3 or rng.random() < 0.7:
            _give_work(rng, student, is_awkward)
        students.append(student)
    # One who has left the course. Nobody could tell them from a namesake who is still on it.
    if is_awkward and names.count(names[2]) == 1 and rng.random() < 0.4:
        students[2].is_enrolled = False
    return students


def _give_work(rng, student, is_awkward):
    for n, problem in enumerate(rng.sample(list(PROGRAMS), rng.choice((1, 2, 2)))):
        student.marks[problem] = rng.choice((100, 100, 50, 0))
        is_odd = is_awkward and rng.random() < 0.3
        name = rng.choice(_AWKWARD_FILE_NAMES if is_odd else _PLAIN_FILE_NAMES).format(problem, n=n)
        text = f"a, b = map(int, input().split())\n{PROGRAMS[problem][student.marks[problem]]}\n"
        student.files[name] = text.replace("\n", rng.choice(("\n", "\r\n")))
    if rng.random() < 0.3:
        student.files[rng.choice(("README.md", ".DS_Store", "data.csv"))] = "a"


def write_out(rng, students, layout, is_awkward):
    """Returns the export's files, the roster, and the pattern if the layout needs one."""
    if layout in ("teams", "canvas groups"):
        _form_teams(students)
    senders = [s for s in students if s.files and (not s.team or s is _leader(students, s))]
    entries = {}
    for student in senders:
        entries |= _entries(rng, student, layout)
    if layout != "pattern" and rng.random() < 0.4:
        entries = {f"Week 1/{name}": content for name, content in entries.items()}
    for stray in rng.sample(("README.txt", "__MACOSX/._x", "index.html", "grades.csv"), 2):
        entries[stray] = "stray"
    enrolled = [student for student in students if student.is_enrolled]
    pattern = "*/{id}_try{attempt}/" if layout == "pattern" else None
    return entries, _roster(rng, enrolled, layout, is_awkward), pattern


def _form_teams(students):
    for place, student in enumerate(students):
        leader = students[place - place % 2]
        student.team, student.marks, student.files = f"lab_{place // 2}", leader.marks, leader.files


def _leader(students, member):
    return next(student for student in students if student.team == member.team)


def _entries(rng, student, layout):
    name = unicodedata.normalize(rng.choice(("NFC", "NFD")), student.name.replace("'", ""))
    first, _, last = student.name.partition(" ")
    squashed = "".join(c for c in (last + first).lower() if c not in " '-")
    number, login, files = student.number, student.login, student.files
    if layout == "zips":
        return {f"{login}.zip": zipped(files)}
    if any("/" in file for file in files) and layout in (
        "canvas",
        "canvas groups",
        "anonymous",
        "blackboard",
        "loose",
        "moodle flat",
    ):
        files = {"work.zip": zipped(files)}
    start = {
        "moodle": f"{name}_{number}_assignsubmission_file/",
        "moodle flat": f"{name}_{number}_assignsubmission_file_",
        # A team's number is often some participant's too.
        "teams": f"{student.team.replace('_', ' ')}_{214 - number}_assignsubmission_file/",
        "canvas": f"{squashed}_{rng.choice(('', 'LATE_'))}{number}_{number}0#_",
        "canvas groups": f"{student.team}_{number}_{number}0#_",
        "anonymous": f"anon_a{number}_{number}0#_",
        "folders": f"{login}/",
        "github": f"hw-1-{login}/",
        "pattern": f"Sec{number % 2}/{student.id}_try10/",
        "sections": f"Sec{number % 2}/{login}/",
        "blackboard": f"Lab_1_{student.id}_attempt_2026-01-05_",
        "dated": f"{login}_2026-01-07/",
        "loose": f"{login}_",
    }[layout]
    entries = {
        start.replace("#", str(n)) + file: text for n, (file, text) in enumerate(files.items())
    }
    if layout in ("pattern", "dated") and rng.random() < 0.5:
        earlier = start.replace("try10", "try9").replace("01-07", "01-05")
        entries |= {earlier + file: "print(0)" for file in files}
    return entries


def _roster(rng, students, layout, is_awkward):
    """Its lines are in the order of the students."""
    if layout == "teams" or (layout.startswith("moodle") and rng.random() < 0.5):
        words = rng.choice((rosters.ENGLISH, rosters.GERMAN))
        teams = {s.number: s.team for s in students if s.team}
        if is_awkward and rng.random() < 0.3:
            teams = None
        return rosters.worksheet([(s.name, s.number) for s in students], words, teams)
    if layout in ("canvas", "canvas groups", "anonymous") and (
        not is_awkward or rng.random() < 0.7
    ):
        sortable = ((s.name.partition(" "), s.number) for s in students)
        return rosters.canvas_gradebook([(f"{n[2]}, {n[0]}", number) for n, number in sortable])
    rows = [["Full name", "Student ID", "Login"], *([s.name, s.id, s.login] for s in students)]
    if is_awkward:
        for row in rows[1:]:
            row[2] = rng.choice((row[2], row[2], row[2], ""))
    return rosters.table(rows, rng.choice(",;\t"))
