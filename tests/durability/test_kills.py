import subprocess
import sys

from benchmarks import soak
from tests.conftest import ROOT


def test_a_killed_writer_loses_nothing_and_its_command_can_be_finished_or_undone():
    # The soak forks, which is safe only in a process that has started no threads.
    command = [sys.executable, "-m", "benchmarks.soak", "--kills", str(len(soak.COMMANDS))]

    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert all(f"| {name} | 1 |" in done.stdout for name in soak.COMMANDS)
