"""The keys `input` and `generate` of `problem.yaml`. `docs/input-block.md` explains them."""

from typing import Literal

from msgspec import Struct

from judge.spec.scalars import CommandLine, FileName


class Spec(Struct, forbid_unknown_fields=True):
    pass


class BoundsSpec(Spec):
    one_of: list[int | str] = []
    chars: str = ""
    length: int | str = ""
    real: float | str = ""
    digits: int | None = None
    exact: bool = False
    pattern: str = ""
    line: str = ""


VarsSpec = dict[str, int | str | BoundsSpec]


class InputSpec(Spec):
    format: str
    vars: VarsSpec
    require: str | list[str] = []


class GenerateSpec(Spec):
    name: FileName
    run: CommandLine | None = None
    count: int | None = None
    vars: VarsSpec = {}
    where: str | list[str] = []
    edges: bool = False
    shapes: bool = False
    group: int | str | None = None
    size: Literal["max", "min", "random"] | None = None
    shape: dict[str, str] = {}
