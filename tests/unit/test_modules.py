"""The smaller modules share a file, since each file costs a build."""

import bisect
import collections.abc
import copy
import copyreg
import datetime
import gettext
import importlib.resources
import io
import pickle
import pkgutil
import signal
import struct
import sys
import timeit
import typing
import xml.etree.ElementTree as ET
import xml.sax
from xml.parsers import expat
from xml.sax import saxutils

import pytest
from _pytest.monkeypatch import MonkeyPatch

DOCUMENT = """<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE r [<!ENTITY who "<b>w&#246;rld</b>"><!ATTLIST r kind NMTOKEN " plain ">]>
<r xmlns="urn:d" xmlns:p="urn:p" p:a="1&amp;\r\n2"><!-- c -->hé &who;<![CDATA[<&]]>\r\n<p:e/><?pi x?></r>
""".encode("latin-1")


@pytest.mark.parametrize("size", [1, 7, len(DOCUMENT)])
def test_xml_arrives_in_pieces(size):
    root = ET.fromstringlist([DOCUMENT[at : at + size] for at in range(0, len(DOCUMENT), size)])
    assert root.attrib == {"{urn:p}a": "1& 2", "kind": "plain"}
    assert [(part.tag, part.text, part.tail) for part in root.iter()] == [
        ("{urn:d}r", "hé ", None),
        ("{urn:d}b", "wörld", "<&\n"),
        ("{urn:p}e", None, None),
    ]


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "no element found: line 1, column 0"),
        ("text", "syntax error: line 1, column 0"),
        ("<a>\n <b></a>", "mismatched tag: line 2, column 6"),
        ("<a b='1' b='2'/>", "duplicate attribute: line 1, column 9"),
        ("<a b=1/>", "not well-formed (invalid token): line 1, column 5"),
        ("<a>&x;</a>", "undefined entity: line 1, column 3"),
        ("<a>&#0;</a>", "reference to invalid character number: line 1, column 3"),
        ("<a/><b/>", "junk after document element: line 1, column 4"),
        ("<a><b", "unclosed token: line 1, column 3"),
        ("<p:a/>", "unbound prefix: line 1, column 0"),
        (b"<a>\xff</a>", "not well-formed (invalid token): line 1, column 3"),
        ("<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", "recursive entity reference: line 1, column 35"),
    ],
)
def test_xml_mistakes(text, message):
    with pytest.raises(expat.ExpatError) as caught:
        expat.ParserCreate(None, " ").Parse(text, True)
    assert str(caught.value) == message


def test_sax_through_a_filter():
    out = io.StringIO()
    reader = saxutils.XMLFilterBase(xml.sax.make_parser())
    reader.setFeature(xml.sax.handler.feature_namespaces, True)
    reader.setContentHandler(saxutils.XMLGenerator(out, "utf-8", short_empty_elements=True))
    reader.parse(io.BytesIO(b"<p:a xmlns:p='u' q='\"&#10;'>&lt;<b></b></p:a>"))
    assert out.getvalue().splitlines()[1] == '<p:a xmlns:p="u" q=\'"&#10;\'>&lt;<b/></p:a>'


def test_gettext_reads_a_catalogue(tmp_path):
    header = (
        b"Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n<5 ? 1 : 2;"
    )
    strings = [b"", b"file\0files", header, "plik\0pliki\0plików".encode()]
    table = b"".join(struct.pack("<2I", len(text), 60 + 200 * index) for index, text in enumerate(strings))
    folder = tmp_path / "pl" / "LC_MESSAGES"
    folder.mkdir(parents=True)
    start = struct.pack("<7I", 0x950412DE, 0, 2, 28, 44, 0, 0)
    (folder / "app.mo").write_bytes(start + table + b"".join(text.ljust(200, b"\0") for text in strings))
    polish = gettext.translation("app", tmp_path, ["pl_PL"])
    assert [polish.ngettext("file", "files", n) for n in (1, 3, 12)] == ["plik", "pliki", "plików"]
    assert (polish.gettext("file"), polish.gettext("other")) == ("plik", "other")


def test_resources_are_read_from_the_folder():
    assert importlib.resources.files(__name__).joinpath("pytest.ini").read_text() == "[pytest]\n"
    assert pkgutil.get_data(__name__, "pytest" + ".ini") == b"[pytest]\n"


def test_a_raised_signal_reaches_its_handler():
    heard = []
    previous = signal.signal(signal.SIGUSR1, lambda number, frame: heard.append(number))
    signal.raise_signal(signal.SIGUSR1)
    signal.signal(signal.SIGUSR1, previous)
    assert (heard, previous) == ([10], signal.SIG_DFL)


def test_timeit_calls_a_function():
    calls = []
    assert timeit.repeat(lambda: calls.append(0), timer=calls.__len__, repeat=2, number=3) == [3, 3]


def test_sizes():
    values = [None, 1 << 40, 1.5, "ab", "é€", b"ab", (1, 2), [], {}, {1: 2}, dict.fromkeys("abcdef"), set()]
    assert [sys.getsizeof(value) for value in values] == [16, 32, 24, 43, 62, 35, 64, 56, 64, 224, 272, 216]


class Counter:
    count = 0

    def bump(self):
        self.count += 1
        return self.count


def test_methods_and_hints_are_pickled():
    counter = Counter()
    counter.bump()
    assert (pickle.loads(pickle.dumps(counter.bump))(), counter.count) == (2, 1)
    hints = [list[int], typing.Literal[1], typing.NoReturn, typing.Hashable]
    assert pickle.loads(pickle.dumps(hints)) == hints == copy.deepcopy(hints)


def test_iterators_are_copied_where_they_stand():
    sources = [[1, 2, 3], (1, 2, 3), range(3), "abc", b"abc", {1, 2, 3}, dict.fromkeys("abc").items()]
    made = [reversed([1, 2, 3]), reversed("abc"), enumerate("abc"), zip("abc", "def", strict=True)]
    for items in [*map(iter, sources), *made, map(max, "abc", "cba", strict=True), filter(None, "abc")]:
        next(items)
        twin = copy.deepcopy(items)
        assert len(rest := list(items)) == 2 and list(twin) == rest


def test_copy_asks_copyreg(monkeypatch: MonkeyPatch):
    monkeypatch.setitem(copyreg.dispatch_table, Counter, lambda counter: (int, ("7",)))
    assert (copy.copy(Counter()), copy.deepcopy([Counter()])) == (7, [7])


def test_built_in_classes_have_their_abstract_ancestors():
    assert all(isinstance(value, collections.abc.Reversible) for value in ("", b"", ()))
    assert isinstance({}.values(), collections.abc.Collection)
    assert not isinstance(set(), collections.abc.Reversible)


def test_popitem_hides_its_context():
    with pytest.raises(KeyError) as caught:
        collections.UserDict().popitem()
    assert caught.value.__suppress_context__


def test_bisect_searches_the_longest_sequences():
    class Numbers:
        def __len__(self):
            return sys.maxsize

        def __getitem__(self, index):
            return index

    wanted = sys.maxsize - 3
    assert bisect.bisect_left(Numbers(), wanted) == wanted
    assert bisect.bisect_right(range(sys.maxsize), wanted, wanted - 7, wanted + 2) == wanted + 1
    with pytest.raises(OverflowError):
        bisect.bisect_left([], 0, sys.maxsize + 1)


def test_struct_offsets_must_be_index_sized():
    with pytest.raises(IndexError):
        struct.pack_into("b", bytearray(1), 2**100, 1)
    with pytest.raises(OverflowError):
        struct.unpack_from("b", b"a", 2**100)


def test_native_classes_show_only_identifiers():
    assert all(name.isidentifier() for name in vars(datetime.date))


def test_translate_gives_a_long_text_the_same_characters_as_short_ones():
    table = str.maketrans({"a": "b", "b": None, "c": "cc", "d": 0x20AC, "é": "e", "e": 0})
    part = "abcdeéf\x7f\x80"
    assert (part * 40).translate(table) == "bcc€\0ef\x7f\x80" * 40 == part.translate(table) * 40
