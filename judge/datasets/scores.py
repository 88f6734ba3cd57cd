"""pass@k, by the unbiased estimator of Chen et al. (2021), who published HumanEval."""

import math
from collections import Counter
from collections.abc import Hashable

from judge.model.verdict import Verdict


class Scores:
    def __init__(self) -> None:
        self.verdicts = Counter[Verdict]()
        # Both go by problem.
        self.samples = Counter[Hashable]()
        self._passed = Counter[Hashable]()

    def add(self, problem: Hashable, verdict: Verdict) -> None:
        self.verdicts[verdict] += 1
        self.samples[problem] += 1
        self._passed[problem] += verdict is Verdict.AC

    def short_of(self, k: int) -> int:
        """How many problems have too few samples. With any, there is no estimate."""
        return sum(count < k for count in self.samples.values())

    def pass_at(self, k: int) -> float:
        """The mean chance that k of a problem's samples, drawn without replacement, have a pass."""
        chances = (
            1 - math.comb(count - self._passed[problem], k) / math.comb(count, k)
            for problem, count in self.samples.items()
        )
        return math.fsum(chances) / len(self.samples)
