"""Blocks that between them use every feature."""

from judge.inputs.language.compiler import compile_block
from judge.model.input_block import InputBlock, VariableSpec


def grammar(layout, *require, narrowed=None, **bounds):
    """In `layout`, a slash stands for a line break."""

    def specs(given):
        keys = {name: {"range": v} if isinstance(v, str) else v for name, v in given.items()}
        return {name: VariableSpec(**each) for name, each in keys.items()}

    return compile_block(
        InputBlock(layout.replace("/", "\n"), specs(bounds), require, specs(narrowed or {}))
    )


EDGES = "N M/repeat M:/  u v"
BLOCKS = {
    "array": grammar("N/b[N]", N="2..2_000", b="-10^4..10^4"),
    "scalars": grammar("A B", "A != B", "(A + B) % 2 == 0", A="-10^18..10^18", B="0..10^30"),
    "everything": grammar(
        "T/repeat T:/  N Q/  a[N]/  s/  repeat N-1:/    u v",
        *("sum(N) <= 500", "distinct(a)", "tree(N, u, v)"),
        T="1..100",
        N="2..500",
        Q={"one_of": ("1", "2")},
        a="-10^9..10^9",
        s={"chars": "a-z", "length": "N"},
        u="1..N",
        v="1..N",
    ),
    "permutation": grammar("N K/p[N]", "permutation(p)", N="1..300", K="1..N", p="1..N"),
    "dense distinct": grammar("N/a[N]", "distinct(a)", "sorted(a)", N="0..10^5", a="1..50"),
    "exact sum": grammar("N S/a[N]", "sum(a) == S", N="1..200", S="1..10^4", a="1..100"),
    "zero sum": grammar("N/a[N]", "sum(a) == 0", "distinct(a)", N="1..99", a="-60..60"),
    "sum last": grammar("N/a[N]/K", "max(a) < K", N="1..50", a="1..9", K="1..sum(a) + 1"),
    "graph": grammar(
        EDGES + " w",
        *("simple_graph(N, u, v)", "connected(N, u, v)", "u < v", "distinct(w)"),
        N="1..40",
        M="0..500",
        u="0..N-1",
        v="0..N-1",
        w="1..500",
    ),
    "sparse graph": grammar(
        EDGES, "simple_graph(N, u, v)", N="2..10^9", M="1..99", u="1..N", v="1..N"
    ),
    "queries": grammar(
        "N Q/repeat Q:/  l r", "distinct(l, r)", N="5..99", Q="1..12", l="1..N", r="l..N"
    ),
    "grids": grammar(
        "T/repeat T:/  H W/  repeat H:/    row",
        "sum(H * W) <= 400",
        T="1..20",
        H="1..400",
        W="1..400",
        row={"chars": ".#", "length": "W"},
    ),
    "words": grammar(
        "N/w[N]/op",
        *("distinct(w)", "sum(len(w)) <= 100"),
        N="1..20",
        w={"chars": "a-c", "length": "1..30"},
        op={"one_of": ("ADD", "DEL")},
    ),
    "points": grammar(
        "N/repeat N:/  x y",
        *("distinct(x, y)", "sorted(x)"),
        N="1..100",
        x={"real": "-1..0.5", "digits": 2},
        y="0..3",
    ),
    "odd values": grammar("N/a[2 * N]", "a % 2 == 1", "N % 3 == 0", N="1..50", a="-99..99"),
}
