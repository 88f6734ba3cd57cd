"""What this host can confine, and which guarantees follow from it."""

from msgspec import Struct

from judge.sandbox import landlock, seccomp
from judge.sandbox.supervisor import linux


class Confinement(Struct, frozen=True):
    """The default is none at all."""

    unprivileged: bool = False
    landlock_abi: int = 0
    syscall_filter: bytes = b""
    traced: bool = False

    def gaps(self) -> dict[str, str]:
        """Each guarantee that does not hold, with the reason."""
        abi = self.landlock_abi
        files = "" if abi else "the kernel offers no Landlock"
        truncation = "" if abi >= landlock.TRUNCATION_ABI else "Landlock predates Linux 6.2"
        calls = "" if self.syscall_filter else "seccomp or libseccomp2 is missing"
        tracing = calls or ("" if self.traced else "ptrace is not permitted")
        reasons = {
            "reads": files,
            "writes": files or truncation or calls,
            "network": calls,
            "isolation": files or calls or ("" if abi >= landlock.SCOPES_ABI else tracing),
            "bounds": tracing,
        }
        return {guarantee: reason for guarantee, reason in reasons.items() if reason}

    def shortfall(self) -> str:
        """The gaps in words; empty when there are none."""
        by_reason: dict[str, list[str]] = {}
        for guarantee, reason in self.gaps().items():
            by_reason.setdefault(reason, []).append(guarantee)
        return "; ".join(
            f"{reason}, so these guarantees do not hold: {', '.join(guarantees)}"
            for reason, guarantees in by_reason.items()
        )


def strongest(*, can_trace: bool, landlock_abi: int | None = None) -> Confinement:
    """All that the host has. A lower `landlock_abi` confines as an older kernel would."""
    if not linux.AVAILABLE:
        return Confinement()
    abi = linux.landlock_abi() if landlock_abi is None else landlock_abi
    wanted = seccomp.rules(
        traced=can_trace,
        signals_scoped=abi >= landlock.SCOPES_ABI,
        truncation_governed=abi >= landlock.TRUNCATION_ABI,
    )
    syscall_filter = seccomp.compile_filter(list(wanted)) if linux.has_seccomp() else b""
    return Confinement(True, abi, syscall_filter, traced=can_trace and bool(syscall_filter))
