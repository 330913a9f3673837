import pytest


@pytest.fixture
def base():
    return 1


@pytest.fixture(autouse=True)
def tax(doctest_namespace):
    doctest_namespace["TAX"] = 20


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "slow" in item.keywords and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="needs --slow"))
