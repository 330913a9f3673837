import contextlib
import io
import subprocess
import sys
import unittest
from pathlib import Path

import pydm_wasm

SOURCES = Path(__file__).parents[3] / "tests/libraries/sources"
sys.path.insert(0, str(SOURCES))

import fixed  # noqa: E402
import models  # noqa: E402


class LibraryTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        source, modules = (SOURCES / "values.py").read_text(), {"models.py": (SOURCES / "models.py").read_text()}
        cls.logged = []
        host = {"log": lambda *args, **named: cls.logged.append((args, named)), "lookup": {"a": 2}.__getitem__}
        cls.lib = pydm_wasm.compile(source, name="values.py", modules=modules).instantiate(host=host)

    def test_values(self):
        lib = self.lib
        self.assertEqual([lib.double(-(7**90)), lib.points("a\ud800")], [-2 * 7**90, (2, "\ud800a")])
        self.assertEqual(lib.invert({1: ("a", True)}), {("a", True): 1})
        self.assertEqual(lib.join("a", between="-", twice=True), "a-ba-b")
        self.assertEqual(lib.discount(models.Item("tea", 3), models.Color.RED)["price"], 1.5)
        self.assertEqual([lib.reverse(bytearray(b"ab")), lib.unique(range(3)), lib.total(1, 2)], [b"ba", {0, 1, 2}, 3])
        with self.assertRaisesRegex(TypeError, "argument 'n' must be int, not complex"):
            lib.double(1j)

    def test_errors(self):
        with self.assertRaises(pydm_wasm.PythonError) as caught:
            self.lib.fail(1)
        self.assertEqual((caught.exception.type, str(caught.exception)), ("Empty", "nothing left"))
        self.assertRaisesRegex(KeyError, "^'b'$", self.lib.price, "b")
        self.assertRaisesRegex(pydm_wasm.CompileError, "cannot cross", pydm_wasm.compile, "def f(x: complex): ...")
        self.assertRaisesRegex(ValueError, "not a valid", pydm_wasm.Library, b"\0asm")

    def test_host_and_callbacks(self):
        lib = self.lib
        with contextlib.redirect_stdout(io.StringIO()) as output:
            lib.say("é")
        self.assertEqual((output.getvalue(), self.logged), ("é\n", [(("é", 20), {"loud": True})]))
        self.assertEqual(lib.apply(lambda index, text: lib.join(text, str(index)), 2), ["00+000", "11+111"])
        self.assertEqual(lib.catch(lambda: lib.fail(0)), "caught nothing left")

    def test_handles(self):
        with self.lib.Counter(1, name="n") as counter:
            counter.name += "!"
            self.assertEqual((counter.merge(self.lib.Counter.parse("4")).value, counter.name), (5, "n!"))
        self.assertRaisesRegex(TypeError, "freed", counter.add)

    def test_the_same_source_runs_on_cpython(self):
        compiled = pydm_wasm.compile((SOURCES / "fixed.py").read_text()).instantiate()
        self.assertEqual([fixed.wraps(), fixed.wrapped(7**9, 7**9)], [compiled.wraps(), compiled.wrapped(7**9, 7**9)])

    def test_untrusted_source(self):
        run = pydm_wasm.run("import util\nprint(input())\n1 // util.N", modules={"util.py": "N = 0"}, stdin="x")
        self.assertEqual((run.outcome.type, run.stdout), ("ZeroDivisionError", b"x\n"))
        self.assertEqual(pydm_wasm.run("while True: pass", time_limit=0.1).outcome, pydm_wasm.TimedOut())
        self.assertEqual(pydm_wasm.run("while True: print()", max_output=9).outcome, pydm_wasm.OverLimit("output"))
        self.assertIsInstance(pydm_wasm.run("eval('1')").outcome, pydm_wasm.Refused)

    def test_the_command(self):
        command = [
            sys.executable,
            "-m",
            "pydm_wasm",
            "run",
            SOURCES / "compute.py",
            "--invoke",
            "compute",
            "5",
            "4",
            "1",
        ]
        self.assertEqual(subprocess.run(command, capture_output=True, check=True).stdout, b"103\n")
