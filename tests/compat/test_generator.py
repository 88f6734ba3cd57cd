"""Users' locks hold the bytes of a version of the generator. Other bytes need another version."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.support.blocks import BLOCKS, SHAPED_BLOCKS
from tests.support.generated import edge_cases, random_cases, shaped_cases

RELEASES = {1: "1.1.0", 2: "1.2.0"}
DIGESTS = {
    version: json.loads((Path(__file__).with_name(release) / "generator.json").read_text())
    for version, release in RELEASES.items()
}
SERIES = {"random": random_cases, "edges": edge_cases, "shapes": shaped_cases}


def digest_of(version, key):
    series, name = key.split(": ")
    cases = SERIES[series]((BLOCKS | SHAPED_BLOCKS)[name], version)
    return hashlib.sha256(b"".join(case.text for case in cases)).hexdigest()[:16]


@pytest.mark.parametrize(
    ("version", "key"), [(version, key) for version in DIGESTS for key in DIGESTS[version]]
)
def test_a_block_gives_the_bytes_that_it_gave(version, key):
    assert digest_of(version, key) == DIGESTS[version][key]
