import unittest

from shop.prices import PriceError, total

steps = []


class Totals(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        steps.append("class")

    def setUp(self):
        self.prices = [1, 2]
        self.addCleanup(steps.append, "cleanup")

    def tearDown(self):
        steps.append("down")

    def test_a_passes(self):
        self.assertEqual(total(self.prices), 3)
        with self.assertRaises(PriceError):
            total([-1])

    def test_b_steps(self):
        self.assertEqual(steps, ["class", "down", "cleanup"])

    def test_fails(self):
        self.assertLess(total(self.prices), 3)

    def test_raises(self):
        total(None)

    @unittest.skip("not today")
    def test_skipped(self):
        self.fail()

    def test_skipped_inside(self):
        self.skipTest("not now")

    @unittest.expectedFailure
    def test_expected_failure(self):
        self.fail()

    @unittest.expectedFailure
    def test_unexpected_success(self):
        pass

    def test_passing_subtests(self):
        for price in self.prices:
            with self.subTest(price=price):
                self.assertGreater(price, 0)

    def test_failing_subtest(self):
        for price in self.prices:
            with self.subTest(price=price):
                self.assertEqual(price, 2)


class BrokenSetUp(unittest.TestCase):
    def setUp(self):
        raise RuntimeError

    def test_it(self):
        pass


class BrokenClass(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise RuntimeError

    def test_it(self):
        pass


@unittest.skipUnless(False, "the whole class")
class Skipped(unittest.TestCase):
    def test_it(self):
        self.fail()
