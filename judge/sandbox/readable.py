"""Which paths a confined program may read."""

import os
from collections.abc import Collection, Iterable, Iterator

SYSTEM_PATHS = (
    *("/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"),
    *("/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec"),
    *("/usr/include", "/usr/share"),
    *("/usr/local/bin", "/usr/local/lib", "/usr/local/libexec", "/usr/local/include"),
    *("/etc/ld.so.cache", "/etc/ssl/openssl.cnf"),
    *("/dev/zero", "/dev/random", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def without_private(paths: Iterable[str], private: Collection[str]) -> list[str]:
    """`paths`, less any private folder that lies inside one of them.

    Landlock can only grant, so such a path is replaced by its other children. A path that lies
    inside a private folder stays: that is a build in the cache, or a toolchain under home.
    """
    kept = {part for path in paths for part in _carved(os.path.realpath(path), private)}
    return sorted(path for path in kept if not any(_is_inside(path, other) for other in kept))


def _carved(path: str, private: Collection[str]) -> Iterator[str]:
    if path in private:
        return
    if not any(_is_inside(folder, path) for folder in private):
        yield path
    elif os.access(path, os.R_OK):
        for entry in os.scandir(path):
            if not entry.is_symlink():
                yield from _carved(entry.path, private)


def _is_inside(path: str, folder: str) -> bool:
    return path != folder and path.startswith(folder.rstrip("/") + "/")
