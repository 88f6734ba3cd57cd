import pytest

pytest.register_assert_rewrite("tests.support.workspace")


@pytest.fixture
def ws(tmp_path):
    from tests.support.workspace import Workspace

    # Every test also shows that a space, a quote and a Greek letter in a path do no harm.
    return Workspace(tmp_path / "it's work α", tmp_path / "the cache")
