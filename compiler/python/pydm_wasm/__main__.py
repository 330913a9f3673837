"""The `pydm-wasm` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # Python would note the signal and wait for the native code to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # After a time limit the program's thread is still running, and only the end of the process stops it.
    os._exit(_native.command(["pydm-wasm", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
