import csv
import io


def show(action):
    try:
        print(action())
    except (csv.Error, TypeError, ValueError) as error:
        print(type(error).__name__, error)


def written(rows, **options):
    file = io.StringIO(newline="")
    csv.writer(file, **options).writerows(rows)
    return repr(file.getvalue())


LINES = ['a,"b ""c""", d\r\n', "\n", '"x\n', 'y"z,,1.5\\,\n', '"open']
for options in ({}, {"skipinitialspace": True, "escapechar": "\\"}, {"doublequote": False}, {"quotechar": None}):
    show(lambda: list(csv.reader(LINES, **options)))
show(lambda: list(csv.reader(LINES, strict=True)))
show(lambda: list(csv.reader(["a\\\n", "b\n", "c\\"], escapechar="\\")))
show(lambda: list(csv.reader(["a\rb"])))
show(lambda: list(csv.reader([b"a"])))
for quoting in range(6):
    show(lambda: list(csv.reader(['1,"2",,""'], quoting=quoting)))
    show(lambda: written([[1, "a b", None, "", 'q"', "c,\n"], [None]], quoting=quoting))
show(lambda: written([['a"\\', ","]], doublequote=False, escapechar="\\", lineterminator="!"))
show(lambda: written([["", 1]], delimiter=" ", skipinitialspace=True))
show(lambda: written([1]))
for options in ({"delimiter": "ab"}, {"quotechar": 1}, {"delimiter": '"'}, {"quoting": 9}, {"dialect": "none"}):
    show(lambda: csv.reader([], **options))

csv.register_dialect("pipes", "unix", delimiter="|")
print(csv.list_dialects(), csv.get_dialect("pipes").lineterminator == "\n", written([[1, 2]], dialect="pipes"))
rows = csv.DictReader(["a\tb", "1", "", "1\t2\t3"], dialect=csv.excel_tab, restkey="rest")
print(list(rows), rows.line_num)
file = io.StringIO()
table = csv.DictWriter(file, ["a", "b"])
print(table.writeheader(), table.writerow({"b": 2}), repr(file.getvalue()))
sample = "name;age\n'A; B';3\nC;4\n"
print(csv.Sniffer().sniff(sample).delimiter, csv.Sniffer().has_header(sample))
print(csv.field_size_limit(3))
show(lambda: list(csv.reader(["abc,abcd"])))
