"""An ICPC input validator for an input block: the input is on stdin."""

import io
import sys
from typing import Any

from judge.inputs.errors import InvalidInputError
from judge.inputs.language.compiler import compile_block
from judge.inputs.validate import validate_file
from judge.model.input_block import InputBlock, VariableSpec

VALID, INVALID = 42, 43


def main(block: dict[str, Any]) -> int:
    variables = {name: VariableSpec(**keys) for name, keys in block["vars"].items()}
    grammar = compile_block(InputBlock(block["format"], variables, block["require"]))
    try:
        # Finding the line of a fault takes a second reading, which a pipe does not allow.
        validate_file(grammar, io.BytesIO(sys.stdin.buffer.read()))
    except InvalidInputError as error:
        print(error, file=sys.stderr)
        return INVALID
    return VALID
