"""The rules that are Go's own."""

import json
import os
import re

WORKSPACE_FILE = "go.work"


def workspace_for(module_file: str, text: bytes) -> bytes:
    """A build runs in its temporary folder, where Go heeds a `go.mod` only through a workspace."""
    version = re.search(rb"(?m)^go\s+\S+", text)
    folder = json.dumps(f"./{os.path.dirname(module_file)}", ensure_ascii=False)
    return (version[0] if version else b"go 1.18") + f"\nuse {folder}\n".encode()
