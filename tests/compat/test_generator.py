"""Users' locks hold the bytes of version 1 of the generator. Other bytes need another version."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.support.blocks import BLOCKS, SHAPED_BLOCKS
from tests.support.generated import edge_cases, random_cases, shaped_cases

DIGESTS = json.loads((Path(__file__).with_name("1.1.0") / "generator.json").read_text())
SERIES = {"random": random_cases, "edges": edge_cases, "shapes": shaped_cases}


@pytest.mark.parametrize("key", DIGESTS)
def test_a_block_gives_the_bytes_that_it_gave(key):
    series, name = key.split(": ")
    cases = SERIES[series]((BLOCKS | SHAPED_BLOCKS)[name])
    assert hashlib.sha256(b"".join(case.text for case in cases)).hexdigest()[:16] == DIGESTS[key]
