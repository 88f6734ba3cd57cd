"""`pytest --judge`: each solution of the workspace as one test.

pytest loads this in every project where the judge is installed, so it must stay light.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    help_text = "also judge each solution of the workspace, as one test"
    parser.getgroup("judge").addoption("--judge", action="store_true", help=help_text)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("--judge"):
        from judge.pytest_plugin.collection import Collection

        config.pluginmanager.register(Collection(config), "judge-collection")
