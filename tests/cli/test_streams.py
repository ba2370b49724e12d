"""The command in the states that shells, pipes and impatient users put it in."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX shell and signals")

INTERRUPTED_IMPORT = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # tests that run as a background job ignore Ctrl-C
wanted, sys.argv[1:] = sys.argv[1], ["similar", "icml2025-01", "-i", "seeds"]
class Impatient:
    def find_spec(self, name, *_):
        if name == wanted:
            try:
                os.kill(os.getpid(), signal.SIGINT)
            except KeyboardInterrupt:
                if name == "faiss":  # as compiled modules do
                    raise ImportError("initialization failed") from None
                raise
sys.meta_path.insert(0, Impatient())
from explorer.__main__ import main
main()
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)})


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("search - <&-", 1, "The query is empty"),
        ("list -f json >&-", 0, ""),
        ("show nothing 2>&-", 1, ""),
        ("list -f json | true", 0, ""),
        ("list -f ids | true", 0, ""),
        ("list -f ids >/dev/full", 1, "No space left"),
    ],
)
def test_a_closed_or_full_stream_gives_no_traceback(seeds, line, status, message):
    done = run("sh", "-c", f'export PAPER_EXPLORER_INDEX=seeds; "$0" -m explorer {line}', sys.executable)

    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == bool(message), done.stderr


@pytest.mark.parametrize("module", ["typer", "numpy", "faiss"])
def test_ctrl_c_during_start_up_ends_quietly(seeds, module):
    done = run(sys.executable, "-c", INTERRUPTED_IMPORT, module)

    assert (done.returncode, done.stderr.strip()) == (130, "")
