"""The series of inputs that an entry of `generate` asks for. Several tests look at each."""

from judge.inputs.generate.edges import edge_plans
from judge.inputs.generate.generator import Generator
from judge.inputs.generate.plan import Plan
from judge.inputs.generate.shaped.series import shape_series, shaped_plan
from judge.inputs.generate.versions import VERSIONS


def random_cases(block):
    return [Generator(block, VERSIONS[1]).attempt(Plan(), seed) for seed in (7, 8, 9)]


def edge_cases(block):
    generator = Generator(block, VERSIONS[1])
    return [
        generator.within_limit(generator.version.edge_plans[n], n)
        for n in edge_plans(generator, 0).values()
    ]


def shaped_cases(block):
    generator = Generator(block, VERSIONS[1])
    plans = [shaped_plan("max", shape) for shape in shape_series(generator, 0)]
    return [generator.within_limit(plan, seed) for seed, plan in enumerate(plans)]
