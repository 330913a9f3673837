import argparse
import sys

sys.stderr = sys.stdout
parser = argparse.ArgumentParser(prog="tool", description="Does a thing to each file. " * 4, epilog="See the manual.")
parser.add_argument("-v", "--verbose", action="count", default=0, help="say more")
parser.add_argument("--level", type=int, choices=range(3), default=1, help="how hard (default: %(default)s)")
parser.add_argument("--cache", action=argparse.BooleanOptionalAction)
either = parser.add_mutually_exclusive_group()
either.add_argument("--fast", action="store_true")
either.add_argument("--tag", action="append", metavar="NAME")
commands = parser.add_subparsers(dest="command", required=True)
copy = commands.add_parser("copy", aliases=["cp"], help="copy files")
copy.add_argument("files", nargs="+")
copy.add_argument("--ratio", type=float)

for line in ("-vv --lev=2 --no-cache --tag a --tag b cp x y --ratio -0.5", "-h", "copy", "--level 7", "--fast --tag a", "move"):
    try:
        print(parser.parse_args(line.split()))
    except SystemExit as stop:
        print("exit", stop.code)
print(parser.parse_known_args(["--other", "copy", "x"]))
