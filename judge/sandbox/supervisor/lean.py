"""`signal` without its enums, which would add most of a MiB to every memory figure."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal

__all__ = ["signal"]
