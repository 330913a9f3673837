import pytest
from subject import Stack, counts, gcd, mean, words


def test_words():
    assert words("One, two.") == ["one", "two"]


def test_no_words():
    assert words("") == []


def test_spaces():
    assert words(" a  b ") == ["a", "b"]


def test_first_word():
    assert words("Hello world")[0] == "hello"


def test_counts():
    assert counts("a b a") == {"a": 2, "b": 1}


def test_no_counts():
    assert counts("") == {}


def test_count_of_one():
    assert counts("x X x.")["x"] == 3


def test_keys():
    assert sorted(counts("b a")) == ["a", "b"]


def test_gcd():
    assert gcd(12, 18) == 6


def test_coprime():
    assert gcd(7, 9) == 1


def test_zero():
    assert gcd(5, 0) == 5


def test_big():
    assert gcd(2**80, 6**40) == 2**40


def test_mean():
    assert mean([1, 2, 3]) == 2


def test_push():
    assert Stack().push(1).items == [1]


def test_pop():
    assert Stack(1, 2).pop() == 2


def test_round_trip():
    assert Stack().push("a").pop() == "a"


def test_close_mean():
    assert mean([0.1, 0.2]) == pytest.approx(0.15)


def test_empty_stack():
    with pytest.raises(IndexError, match="empty"):
        Stack().pop()


@pytest.mark.parametrize("a, b", [(4, 6), (10, 4)])
def test_even(a, b):
    assert gcd(a, b) == 2
