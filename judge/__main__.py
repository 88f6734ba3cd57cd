"""The entry point. Until `main` takes over, Ctrl-C during the imports simply exits."""

import os
import signal

signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))

from judge.cli import main  # noqa: E402

__all__ = ["main"]

if __name__ == "__main__":
    main()
