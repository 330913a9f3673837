import unittest

from subject import Stack, counts, gcd, mean, words


class Subject(unittest.TestCase):
    def test_words(self):
        self.assertEqual(words("One, two."), ["one", "two"])

    def test_no_words(self):
        self.assertEqual(words(""), [])

    def test_spaces(self):
        self.assertEqual(words(" a  b "), ["a", "b"])

    def test_first_word(self):
        self.assertEqual(words("Hello world")[0], "hello")

    def test_counts(self):
        self.assertEqual(counts("a b a"), {"a": 2, "b": 1})

    def test_no_counts(self):
        self.assertEqual(counts(""), {})

    def test_count_of_one(self):
        self.assertEqual(counts("x X x.")["x"], 3)

    def test_keys(self):
        self.assertEqual(sorted(counts("b a")), ["a", "b"])

    def test_gcd(self):
        self.assertEqual(gcd(12, 18), 6)

    def test_coprime(self):
        self.assertEqual(gcd(7, 9), 1)

    def test_zero(self):
        self.assertEqual(gcd(5, 0), 5)

    def test_big(self):
        self.assertEqual(gcd(2**80, 6**40), 2**40)

    def test_mean(self):
        self.assertEqual(mean([1, 2, 3]), 2)

    def test_push(self):
        self.assertEqual(Stack().push(1).items, [1])

    def test_pop(self):
        self.assertEqual(Stack(1, 2).pop(), 2)

    def test_round_trip(self):
        self.assertEqual(Stack().push("a").pop(), "a")

    def test_close_mean(self):
        self.assertAlmostEqual(mean([0.1, 0.2]), 0.15)

    def test_empty_stack(self):
        with self.assertRaises(IndexError):
            Stack().pop()

    def test_member(self):
        self.assertIn("a", counts("a b"))

    def test_even(self):
        for a, b in [(4, 6), (10, 4)]:
            with self.subTest(a=a):
                self.assertTrue(gcd(a, b) == 2)
