"""The limits that the kernel enforces by itself, as a backstop to the monitor."""

import math
import resource
from functools import lru_cache

from judge.model.limits import Limits
from judge.sandbox.launch import MAX_OPEN_FILES


def stack_bytes(limits: Limits) -> int:
    """The stack may grow to the memory limit, or as far as the host lets it."""
    return _within_hard_limit(resource.RLIMIT_STACK, limits.memory_bytes)


@lru_cache(maxsize=64)
def rlimits(limits: Limits, given_bytes: int) -> tuple[tuple[int, int, int], ...]:
    """(resource, soft, hard) for a run. There is no address-space limit: runtimes over-reserve."""
    ceilings = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        # One byte more than allowed, so that a file which is too long can be seen to be.
        resource.RLIMIT_FSIZE: limits.scratch_bytes + given_bytes + 1,
        resource.RLIMIT_CPU: math.ceil(limits.wall_s) + 1,
    }
    fixed = [(kind, _within_hard_limit(kind, value)) for kind, value in ceilings.items()]
    # Solutions often raise their own stack limit, and fail if they cannot.
    hard_stack = resource.getrlimit(resource.RLIMIT_STACK)[1]
    stack = (resource.RLIMIT_STACK, stack_bytes(limits), hard_stack)
    return (stack, *((kind, value, value) for kind, value in fixed))


def _within_hard_limit(kind: int, value: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return value if hard == resource.RLIM_INFINITY else min(value, hard)
