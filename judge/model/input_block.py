"""The `input:` block as it was written. `judge.inputs` gives it meaning."""

from msgspec import Struct

# Locks record this. Raise it with any change to the bytes that a block and a seed give.
GENERATOR_VERSION = 1


class VariableSpec(Struct, frozen=True, omit_defaults=True):
    """Exactly one of `range`, `one_of`, `chars` and `real` is set."""

    range: str = ""
    one_of: tuple[str, ...] = ()
    chars: str = ""
    length: str = ""
    real: str = ""
    digits: int | None = None


class InputBlock(Struct, frozen=True):
    format: str
    vars: dict[str, VariableSpec]
    require: tuple[str, ...] = ()
    # Tighter bounds, for one entry of `generate` or one group. They hold as well as `vars`.
    narrowed: dict[str, VariableSpec] = {}


class BlockOutput(Struct, frozen=True):
    """An input that the built-in generator makes."""

    block: InputBlock
    seed: int
    # Where the spec asks for it, for messages.
    source: str
    # The number of a boundary plan, or None for a random input.
    edge: int | None = None
