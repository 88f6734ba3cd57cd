"""A version of the generator is one small object, and each of its fields takes effect."""

from judge.inputs.generate.edges import edge_plans
from judge.inputs.generate.generator import Generator
from judge.inputs.generate.plan import Plan
from judge.inputs.generate.shaped.series import shaped_plan
from judge.inputs.generate.versions import LARGEST, VERSIONS
from judge.model.input_block import NEWEST_GENERATOR
from tests.support.blocks import grammar

FIRST = VERSIONS[1]
WORDS = grammar("N/repeat N:/  w", N="5", w={"chars": "a-z", "length": "1..30"})


def test_the_versions_count_up_to_the_newest():
    assert list(VERSIONS) == list(range(1, NEWEST_GENERATOR + 1))


def test_a_version_decides_the_lengths_of_words():
    def lengths(version):
        text = Generator(WORDS, version).generate(shaped_plan("max", {"string": "same"}), 1)
        return set(map(len, text.split()[1:]))

    assert len(lengths(FIRST)) > 1
    assert lengths(FIRST._replace(mixes_lengths=lambda _: False)) == {30}


def test_a_version_decides_the_edges_and_the_drafter():
    other = FIRST._replace(edge_plans=(LARGEST,), prefers_plain=False)
    assert edge_plans(Generator(WORDS, other), 0) == {1: 0}
    assert Generator(WORDS, other).generate(Plan(), 1) != Generator(WORDS, FIRST).generate(
        Plan(), 1
    )
