"""Make the input of one generated case, again and again if a validator program refuses it."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from msgspec.structs import replace

from judge.inputs.errors import GenerationError
from judge.inputs.generate.edges import EDGE_PLANS
from judge.inputs.generate.generator import COLLAPSE, MAX_VALUES, Generator, loosened
from judge.inputs.generate.plan import Plan
from judge.inputs.generate.shaped.series import Parts, shaped_plan
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.language.compiler import compile_block
from judge.model.input_block import BlockOutput

_DRAWS = 100
_PATIENCE = 12
# No entry's own seeds are this far apart.
_SEED_STRIDE = 2**31


def generate_output(
    origin: BlockOutput, complaint: Callable[[bytes], str], most_values: int = MAX_VALUES
) -> tuple[bytes, str]:
    """The input, and what stood in the way if it collapsed. Raises GenerationError.

    `complaint` says why an input is invalid, if it is.
    """
    generator, first_size, said = Generator(compile_block(origin.block)), 0, ""
    as_planned = partial(generator.attempt, most_values=most_values)
    make = generator.within_limit if origin.is_automatic else as_planned
    random = StableRandom(origin.seed)
    for draw, plan in enumerate(islice(loosened(_plan(origin), _PATIENCE), _DRAWS)):
        if draw >= _PATIENCE and draw % 2:
            # Uniform values are all of one magnitude, which may be just what is refused.
            plan = replace(plan, shape=Parts(generator.roles).any_shape(random))
        made = make(plan, origin.seed + draw * _SEED_STRIDE)
        if not (refusal := complaint(made.text)):
            has_collapsed = plan.divisor > 1 and first_size > COLLAPSE * len(made.text)
            return made.text, said if has_collapsed else made.obstacle
        first_size, said = first_size or len(made.text), refusal
    raise GenerationError(f"found no valid input in {_DRAWS} tries: {said}")


def unconstructed_output(origin: BlockOutput) -> bytes | None:
    """What `Draft` alone makes of it, even if that is tiny. Early locks may pin this."""
    generator, plan = Generator(compile_block(origin.block)), _plan(origin)
    try:
        return generator.plain(plan, origin.seed).text if generator.is_plain else None
    except GenerationError:
        return None


def _plan(origin: BlockOutput) -> Plan:
    if origin.edge is not None:
        return EDGE_PLANS[origin.edge]
    return shaped_plan(origin.size, origin.shape) if origin.size or origin.shape else Plan()
