import io
import re
import sys
import unittest
import warnings

steps = []


def setUpModule():
    steps.append("module")
    unittest.addModuleCleanup(steps.append, "module cleanup")


class Outcomes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(steps.append, "class cleanup")

    def tearDown(self):
        steps.append(self.id().rpartition(".")[2])

    def test_passes(self):
        """Has a description."""
        self.addCleanup(steps.append, "cleanup")
        with self.assertRaisesRegex(ValueError, "literal .* 10") as caught:
            int("x")
        self.assertIsInstance(caught.exception, ValueError)
        with self.assertWarns(DeprecationWarning):
            warnings.warn("old", DeprecationWarning)

    def test_raises(self):
        raise KeyError(1)

    def test_subtests(self):
        for n in range(3):
            with self.subTest("case", n=n), self.subTest(inner=True):
                if n == 2:
                    self.skipTest("two")
                self.assertEqual(n, 0)

    @unittest.skipIf(True, "why not")
    def test_skipped(self):
        pass

    @unittest.expectedFailure
    def test_expected(self):
        self.fail()

    @unittest.expectedFailure
    def test_unexpected(self):
        pass


class Broken(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise RuntimeError("no class")

    def test_never(self):
        pass


def show(*argv):
    stream, sys.stderr = sys.stderr, io.StringIO()
    try:
        unittest.main(argv=["program", *argv])
    except SystemExit as leaving:
        print("status", int(leaving.code))
    stream, sys.stderr = sys.stderr, stream
    for line in stream.getvalue().splitlines():
        if not line.startswith(("  File", "    ")):
            print(re.sub(r"in [\d.]+s", "in a moment", line))


show("-v")
print(steps)
show("Outcomes.test_passes")
show("-f", "-k", "test_*s")
show("-k", "nothing")

case = unittest.TestCase()
for check in [
    lambda: case.assertEqual(1, 2, "note"),
    lambda: case.assertEqual("a\nb\n", "a\nc\n"),
    lambda: case.assertEqual("x" * 100 + "a", "x" * 100 + "b"),
    lambda: case.assertEqual([1, 2, 3], [1, 3]),
    lambda: case.assertEqual({"b": 1, "a": 2}, {"a": 2}),
    lambda: case.assertEqual({1}, {2}),
    lambda: case.assertSequenceEqual((1,), 2),
    lambda: case.assertCountEqual([[1], 2, 2], [2, 3]),
    lambda: case.assertAlmostEqual(1.0, 1.5),
    lambda: case.assertNotAlmostEqual(1.0, 1.5, delta=1),
    lambda: case.assertRaises(KeyError, len, ""),
    lambda: case.assertRaisesRegex(ValueError, "^x", int, "y"),
    lambda: case.assertNotIn(1, [1]),
    lambda: case.assertIsInstance(1, (str, bytes)),
    lambda: case.assertNotRegex("abc", "b."),
    lambda: case.assertStartsWith("abc", ("x", "y")),
    lambda: case.assertEndsWith("abc", b"c"),
    lambda: case.assertGreaterEqual(1, 2),
]:
    try:
        check()
    except AssertionError as error:
        print(error)
