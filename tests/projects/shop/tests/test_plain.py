import enum
import sys

import pytest

import shop
from shop.prices import PriceError, total

events = []


class Size(enum.Enum):
    SMALL = 1


def test_passes():
    assert total([1, 2]) == 3


def test_fails():
    assert total([1, 2]) == 4


def test_raises_something_else():
    total(None)


def test_exits():
    sys.exit(0)


def test_operands_are_evaluated_once():
    items = iter([1, 2, 3])
    assert next(items) == 1 and 0 < next(items) < 3 or next(items)
    assert list(items) == [3]


def test_raises():
    with pytest.raises(PriceError, match=r"negative price: -\d") as caught:
        total([-1])
    assert caught.type is PriceError and caught.value.args == ("negative price: -1",)
    assert pytest.raises((KeyError, ValueError), total, [-1]).match("negative")


def test_does_not_raise():
    with pytest.raises(PriceError):
        total([1])


def test_wrong_message():
    with pytest.raises(PriceError, match="positive"):
        total([-1])


def test_warns():
    with pytest.warns(DeprecationWarning, match="RATE") as caught:
        shop.old_rate()
    assert len(caught) == 1


def test_does_not_warn():
    with pytest.warns(UserWarning):
        pass


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_warning_is_error():
    shop.old_rate()


def test_approx():
    assert 0.1 + 0.2 == pytest.approx(0.3)
    assert [1.0, 2.01] == pytest.approx([1, 2], rel=0.01)
    assert {"a": 1.05} == pytest.approx({"a": 1}, abs=0.1)
    assert 1.001 != pytest.approx(1) and float("nan") != pytest.approx(float("nan"))
    assert repr(pytest.approx(1.0)) == "1.0 ± 1.0e-06"


def test_fail():
    pytest.fail("on purpose")


@pytest.mark.parametrize("value", [1, 1, "é\n", b"\xff", None, 2.5, [0], Size.SMALL, total, "", "a::b"])
def test_ids(value):
    assert value is not None


@pytest.mark.parametrize("a", [0, 1], ids=["zero", "one"])
@pytest.mark.parametrize(
    "b, c",
    [
        (1, 2),
        pytest.param(2, 2, id="same"),
        pytest.param(3, 0, marks=pytest.mark.xfail),
        pytest.param(4, 0, marks=[pytest.mark.skip]),
    ],
)
def test_product(a, b, c):
    assert a + b <= c


@pytest.mark.parametrize("value", [])
def test_no_parameters(value):
    pass


@pytest.mark.skip(reason="not today")
def test_skip():
    raise AssertionError


@pytest.mark.skipif(sys.maxsize > 1, reason="always")
def test_skipif():
    raise AssertionError


@pytest.mark.skipif("not events is None and (2,) < sys.version_info[:1] < (4,) or undefined")
def test_skipif_in_text():
    assert False


@pytest.mark.xfail("'x' not in 'xy' or not hasattr(os, 'sep')")
def test_xfail_in_text():
    assert False


@pytest.mark.parametrize("text", ["a" * 100, "b" * 101])
def test_long_ids(text):
    pass


@pytest.mark.skipif(False, reason="never")
@pytest.mark.unknown
def test_not_skipped():
    pass


@pytest.mark.slow
def test_skipped_by_hook():
    pass


def test_skip_inside():
    pytest.importorskip("no_such_module")


@pytest.mark.xfail(raises=KeyError)
def test_xfail_with_other_exception():
    raise ValueError


@pytest.mark.xfail
def test_xpass():
    pass


@pytest.mark.xfail(strict=True)
def test_strict_xpass():
    pass


def test_xfail_inside():
    pytest.xfail("known")


@pytest.fixture(scope="module", params=["x", "y"])
def letter(request):
    events.append(f"open {request.param}")
    yield request.param
    events.append(f"close {request.param}")


@pytest.fixture(scope="module")
def word(letter):
    return letter * 2


@pytest.fixture
def doubled(request):
    request.addfinalizer(lambda: events.append("finalizer"))
    return request.param * 2


@pytest.fixture
def broken():
    raise RuntimeError("in set-up")


@pytest.fixture
def breaks_later():
    yield
    raise RuntimeError("in tear-down")


@pytest.mark.parametrize("count", [2])
def test_parametrized_fixture(word, letter, count):
    assert word == letter * count


@pytest.mark.parametrize("doubled", [4], indirect=True)
def test_indirect(doubled, base, default=5):
    assert (doubled, base, default) == (8, 11, 5)


def test_order_of_events():
    assert events == ["open x", "close x", "open y", "finalizer"]


def test_broken_fixture(broken):
    pass


def test_missing_fixture(no_such_fixture):
    pass


@pytest.mark.usefixtures("breaks_later")
def test_broken_teardown():
    pass


def test_capsys(capsys):
    print("out")
    print("err", file=sys.stderr)
    assert capsys.readouterr() == ("out\n", "err\n")
    assert capsys.readouterr().out == ""


def test_monkeypatch(monkeypatch):
    monkeypatch.setattr("shop.RATE", 5)
    monkeypatch.setattr("builtins.input", lambda: "typed")
    assert (shop.RATE, input()) == (5, "typed")


def test_monkeypatch_is_undone():
    assert shop.RATE == 20


def test_tmp_path(tmp_path):
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "a.txt").write_text("text")
    assert (tmp_path / "a.txt").read_text() == "text"


class TestBase:
    @classmethod
    def setup_class(cls):
        cls.shared = [cls.__name__]

    def setup_method(self):
        self.own = 1

    @pytest.fixture
    def member(self):
        return self.own + 1

    def test_state(self, member):
        assert (self.shared, member) == (["TestBase"], 2)


class TestOuter:
    class TestInner:
        @staticmethod
        def test_static(base):
            assert base == 11


class TestDerived(TestBase):
    pass


class TestWithConstructor:
    def __init__(self):
        pass

    def test_not_collected(self):
        pass
