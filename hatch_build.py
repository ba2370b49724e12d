"""Stops an install on a system for which the libraries have no wheels, before pip tries to compile them."""

import platform
import sys
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SUPPORTED = "Linux with glibc on x86-64 or ARM64, Windows on x86-64, or macOS 14 or later on Apple silicon"


def has_wheels(python_platform: str, libc: str, macos: str) -> bool:
    """`python_platform` is what Python was built for, which may be an emulated processor."""
    if python_platform.startswith("macosx"):
        return python_platform.endswith("arm64") and int(macos.split(".")[0]) >= 14
    return python_platform == "win-amd64" or (python_platform in ("linux-x86_64", "linux-aarch64") and libc == "glibc")


class SystemCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        system = sysconfig.get_platform().replace("universal2", platform.machine())
        if sys.maxsize < 2**32 or not has_wheels(system, platform.libc_ver()[0], platform.mac_ver()[0]):
            sys.exit(f"paper-explorer needs a 64-bit Python on {SUPPORTED}. This is {platform.platform()} ({system}).")
