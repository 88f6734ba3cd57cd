"""Whether a program still holds its end of a pipe. Only Linux tells."""

import os
from collections.abc import Iterable


def have_let_go(pids: Iterable[int], pipe: int) -> bool:
    """Whether these processes live on, and none has the pipe of this descriptor open."""
    try:
        wanted, seen = f"pipe:[{os.fstat(pipe).st_ino}]", False
        for pid in pids:
            for name in os.listdir(f"/proc/{pid}/fd"):
                if os.readlink(f"/proc/{pid}/fd/{name}") == wanted:
                    return False
                seen = True
    except OSError:
        return False
    return seen
