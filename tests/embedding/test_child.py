import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from explorer.embedding.child import Child
from explorer.errors import ModelUnavailable


@pytest.fixture
def silent_hub(tmp_path, monkeypatch):
    """A hub on loopback that never answers, which holds a child in the middle of a task."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server


def test_closing_ends_a_call_in_progress_and_its_process(silent_hub):
    before = set(psutil.Process().children())
    with ThreadPoolExecutor(1) as pool, Child() as child:
        call = pool.submit(child.call, "download", name="example/model", revision=None)
        with silent_hub.accept()[0]:
            child.close()
            with pytest.raises(ModelUnavailable, match="process stopped"):
                call.result()

    assert set(psutil.Process().children()) <= before


@pytest.mark.skipif(sys.platform == "win32", reason="there, a child ends only after its present task")
def test_a_child_does_not_outlive_a_killed_parent(silent_hub):
    script = "from explorer.embedding.child import Child; Child().call('download', name='a/b', revision=None)"
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2]) as parent:
        connection, _ = silent_hub.accept()
        parent.kill()

    with connection:
        connection.settimeout(8)  # less than the child would itself wait for the hub
        assert connection.makefile("rb").read().startswith(b"GET")  # returns when the child's end closes


def test_a_child_imports_nothing_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "huggingface_hub.py").write_text("raise SystemExit('imported from the working folder')")
    monkeypatch.chdir(tmp_path)

    with Child() as child, pytest.raises(ModelUnavailable, match="no model in"):
        child.call("download", name=str(tmp_path), revision="0")
