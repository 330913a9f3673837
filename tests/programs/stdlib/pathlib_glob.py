import glob
import os
from os.path import basename
from pathlib import Path, PurePath, PureWindowsPath

report = Path("work/2024") / "report.tar.gz"
report.parent.mkdir(parents=True, exist_ok=True)
print(report.write_text("né\n"), report.read_bytes(), report.stat().st_size, report.is_file(), repr(report))
print(report.parts, report.suffixes, report.with_suffix(".zip"), report.relative_to("work"), basename(report))
Path("work/.hidden.txt").touch()
Path("work/notes.txt").write_bytes(b"a\r\nb")
Path("work/link").symlink_to("2024")
with open(Path.cwd() / "work" / "notes.txt") as file:
    print(file.read().splitlines(), Path("work/link").resolve() == report.parent.absolute(), isinstance(report, os.PathLike))
print(sorted(map(str, Path("work").iterdir())), sorted(map(str, Path().rglob("*.txt"))), report.match("*.gz"))
print(sorted(glob.glob("work/*")), sorted(glob.glob("**/*.g[yz]", recursive=True)), glob.escape("a[1]"))
print([(str(folder), folders, sorted(files)) for folder, folders, files in Path("work").walk()])
moved = report.copy("copy.gz").rename("moved.gz")
print(moved.read_text(encoding="latin-1"), moved.unlink(), moved.exists(), {PurePath("a//b/."), PurePath("a", "b")})
for action in (moved.read_text, report.parent.rmdir, lambda: report.relative_to("/")):
    try:
        action()
    except (OSError, ValueError) as error:
        print(type(error).__name__, error)
print(PureWindowsPath("c:/Users/x.TXT").parents[0], PureWindowsPath("A") == PureWindowsPath("a"))
