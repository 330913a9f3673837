import pytest

pytest.importorskip("no_such_module")

import no_such_module.part


def test_never_runs():
    assert no_such_module.part
