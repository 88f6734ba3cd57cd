import stat
import zipfile

import pytest

from judge.classroom.exports import MAX_ZIPS, read_export
from judge.errors import UsageError
from judge.files.cache import Cache
from tests.support.exports import write_files, zipped


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path / "cache"))

    def read_contents(contents):
        is_zip = request.param == "zip"
        top = write_files(tmp_path / "in", {"all.zip": zipped(contents)} if is_zip else contents)
        return read_export(top / "all.zip" if is_zip else top, {"p1", "ex-1"}.__contains__, Cache())

    return read_contents


@pytest.mark.parametrize(
    ("entry", "name", "number", "file"),
    [
        ("José Li_12_assignsubmission_file_/p1.py", "José Li", "12", "p1.py"),
        ("Jose\u0301 Li_12_assignsubmission_file/a/p1.py", "José Li", "12", "a/p1.py"),
        ("Jo Li_12_assignsubmission_file_my_p1.py", "Jo Li", "12", "my_p1.py"),
        ("Default group_assignsubmission_file/p1.py", "Default group", "", "p1.py"),
        ("week 1/Jo_12_assignsubmission_file/p1.py", "Jo", "12", "p1.py"),
        ("lijo_12_345_p1.py", "lijo", "12", "p1.py"),
        ("lijo_LATE_12_345_lab_1_2_x.py", "lijo", "12", "lab_1_2_x.py"),
        ("lijo_12_345_Main-2.java", "lijo", "12", "Main.java"),
        ("lijo_12_345_ex-1.py", "lijo", "12", "ex-1.py"),
        ("LATE_anon_a1B2c_345_p1.py", "anon_a1B2c", "anon_a1B2c", "p1.py"),
        ("lijo_12_text.html", "lijo", "12", "text.html"),
        ("login/src/p1.py", "login", "", "src/p1.py"),
    ],
)
def test_layouts(read, entry, name, number, file):
    (student,) = read({entry: ""}).students
    assert (student.name, student.id, list(student.files)) == (name, number, [file])
    assert ("late" in student.notes) == ("LATE" in entry)


def test_the_highest_file_id_is_the_latest_and_a_series_is_no_resubmission(read):
    files = {"a_1_100_p1-1.py": "new", "a_1_99_p1.py": "old", "a_1_7_t-1.c": "", "a_1_8_t-2.c": ""}
    (student,) = read(files).students
    assert sorted(student.files) == ["p1.py", "t-1.c", "t-2.c"]
    assert student.files["p1.py"].path.read_text() == "new"
    assert student.notes == ("p1.py: the latest of 2 versions counts",)


def test_a_wrapper_is_entered_and_strays_are_named(read):
    export = read({"class/ana/a.py": "", "class/bo.zip": zipped({"b.py": ""}), "class/x.csv": ""})
    assert {each.name: list(each.files) for each in export.students} == {
        "ana": ["a.py"],
        "bo": ["b.py"],
    }
    assert export.strays == ["x.csv"]


def test_one_who_sent_only_litter_is_still_a_student(read):
    assert [each.name for each in read({"a_1_2_Main.class": ""}).students] == ["a"]


def test_a_bad_zip_is_its_senders_alone(read):
    deep = zipped({"p1.py": ""})
    for _ in range(MAX_ZIPS):
        deep = zipped({"z.zip": deep})
    sent = (b"junk", zipped({"../x.py": ""}), zipped({"x": bytes(17 << 20)}), deep)
    contents = {f"s_{n}_1_p1.zip": each for n, each in enumerate((*sent, zipped({"m.py": ""})))}
    *bad, good = read(contents).students
    for student, cause in zip(bad, ("not a zip", "outside", "16 MiB", "20 zips"), strict=True):
        assert cause in student.unreadable[0]
    assert list(good.files) == ["p1/m.py"]


def test_a_link_is_not_followed(tmp_path):
    top = write_files(tmp_path / "in", {"ana/a.py": "", "bo/p1.py": ""})
    (top / "ana/p1.py").symlink_to(top / "bo/p1.py")
    ana, _ = read_export(top, lambda _: False, Cache(tmp_path / "cache")).students
    assert (list(ana.files), ana.unreadable) == (["a.py"], ("p1.py: a symbolic link",))


def test_loose_files_are_no_export(read):
    with pytest.raises(UsageError, match="no submissions"):
        read({"a.py": "", "b.py": ""})


def test_a_bad_entry_of_the_export_costs_only_its_sender(tmp_path):
    link = zipfile.ZipInfo("ana/p1.py")
    link.external_attr = stat.S_IFLNK << 16
    contents = {
        link: "../../../outside",
        "bo/../ok/p1.py": "theirs",
        "cy/p1.py": "0" * (17 << 20),
        "di/" + "a/" * 40 + "p1.py": "",
        "ed/" + "n" * 300: "",
        "fay/p1.py": "",
        "fay/p1.py/x": "",
        zipfile.ZipInfo("gus/p1.py"): "intact",
        "../up.py": "",
        "ok/p1.py": "mine",
    }
    (tmp_path / "all.zip").write_bytes(zipped(contents).replace(b"intact", b"broken"))
    (*bad, good), strays = read_export(tmp_path / "all.zip", "p1".__eq__, Cache(tmp_path / "c"))
    causes = ("link", "outside", "16 MiB", "deeper", "too long", "exists", "CRC")
    for student, cause in zip(bad, causes, strict=True):
        assert not student.files
        assert cause in student.unreadable[0]
    assert good.files["p1.py"].path.read_text() == "mine"
    assert strays == ["../up.py"]
