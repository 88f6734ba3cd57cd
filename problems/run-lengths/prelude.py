from typing import NamedTuple


class Run(NamedTuple):
    item: object
    length: int
