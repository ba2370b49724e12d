"""What this machine can compute with, found without importing torch."""

import ctypes
import importlib.util
import platform
import re
import runpy
import sys
from pathlib import Path

from explorer.errors import InvalidArgument, ModelUnavailable


def core_count() -> int:
    """The cores that this process may use, given its affinity and its container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


def find_gpus() -> list[str]:
    """torch's names for the GPUs that it should be able to use."""
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return ["mps"]
    return [f"cuda:{number}" for number in range(_cuda_count())]


def check_device_name(device: str) -> None:
    """Refuse a name that is no device on any machine."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]+)?", device):
        raise InvalidArgument(f"Unknown device {device!r}. Choose auto, cpu, cuda, cuda:N or mps.")


def check_device(device: str) -> None:
    """Refuse a device that this machine lacks."""
    if device not in ("auto", "cpu") and ("cuda:0" if device == "cuda" else device) not in find_gpus():
        raise ModelUnavailable(f"The installed torch can use no {device} device here. Choose the device cpu.")


def _cuda_count() -> int:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return 0
    torch = importlib.util.find_spec("torch")
    if not (torch and torch.origin and runpy.run_path(str(Path(torch.origin).with_name("version.py"))).get("cuda")):
        return 0
    count = ctypes.c_int()
    failed = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    return 0 if failed else count.value
