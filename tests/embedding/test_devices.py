import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_devices_are_counted_within_the_process_s_affinity_and_without_torch():
    script = """
import os, sys
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
from explorer.embedding.devices import core_count, find_gpus
find_gpus()
print(core_count(), "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).split() == [
        b"1",
        b"False",
    ]
