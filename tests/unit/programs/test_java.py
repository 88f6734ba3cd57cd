"""The class names that Java insists on."""

import pytest

from judge.programs.java import classes_in


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('class A { public class In {} String s = "}"; static void main() {} }', ("", "A")),
        ("class A { void main() {} } public final class B<T> { void main() {} }", ("B", "B")),
        ("public class A { Object c = X.class; static class B { void main() {} } }", ("A", "A$B")),
    ],
)
def test_java_class_names(source, expected):
    assert classes_in(source) == expected
