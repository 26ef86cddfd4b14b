"""The `sprague` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command has its own handler, beside which Python's would raise an exception at the end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["sprague", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
