import json
import os
import shutil
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from explorer.embedding.child import Child
from explorer.embedding.model import DEFAULT_MODEL, canonical_name, prepare, resolve_model
from explorer.errors import InvalidArgument, ModelUnavailable


@pytest.mark.parametrize("name", [DEFAULT_MODEL, "all-MiniLM-L6-v2", " all-minilm-l6-v2 ", "fast"])
def test_every_spelling_of_the_default_model_is_one_name(name):
    assert canonical_name(name) == DEFAULT_MODEL


def test_the_three_choices_name_three_models_unless_a_folder_has_that_name(tmp_path, monkeypatch):
    assert len({canonical_name(name) for name in ("fast", "best", "multilingual")}) == 3
    assert canonical_name("Best") == "ibm-granite/granite-embedding-small-english-r2"

    (tmp_path / "best").mkdir()
    monkeypatch.chdir(tmp_path)
    assert canonical_name("best") == str(tmp_path / "best")


def test_a_folder_is_named_by_its_absolute_path(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    monkeypatch.chdir(tmp_path)

    assert {canonical_name(name) for name in ("mine", "./mine/", f"{tmp_path}/mine")} == {str(tmp_path / "mine")}


@pytest.mark.parametrize(("name", "precision"), [(" ", None), (DEFAULT_MODEL, "int4")])
def test_an_empty_name_or_unknown_precision_is_refused(name, precision):
    with pytest.raises(InvalidArgument):
        resolve_model(name, precision=precision)


@pytest.mark.parametrize("name", [".", "./absent"])
def test_a_folder_without_a_model_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    with pytest.raises(ModelUnavailable, match="no model in"):
        resolve_model(name)


def test_the_default_model_is_int8_unless_fp32_is_asked_for(minilm):
    assert (minilm.dimension, minilm.precision) == (384, "int8")
    assert resolve_model(precision="fp32") == replace(minilm, precision="fp32")


def test_a_prepared_model_answers_without_torch_a_child_or_the_hub(minilm):
    script = """
import sys
from explorer.embedding.model import resolve_model
model = resolve_model()
assert "numpy" not in sys.modules
from explorer.embedding.encoder import load_encoder
assert load_encoder(model).query("coral reefs").shape == (384,)
assert not {"torch", "huggingface_hub", "explorer.embedding.child"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])


def test_simultaneous_first_uses_prepare_the_model_once(cache, warm, make_model, caplog):
    with ThreadPoolExecutor(3) as pool:
        models = set(pool.map(resolve_model, [str(make_model())] * 3))

    assert len(models) == 1
    assert len(caplog.records) == 1
    assert "Preparing the model" in caplog.text


def test_a_folder_s_revision_follows_its_content_alone(cache, warm, make_model):
    folder = make_model()
    first = resolve_model(str(folder))
    (folder / ".DS_Store").write_text("clutter")
    os.utime(folder / "model.safetensors", (0, 0))
    assert resolve_model(str(folder)) == first

    make_model(seed=1)
    assert resolve_model(str(folder)).revision != first.revision
    assert prepare(first).revision == first.revision


def test_a_recorded_model_is_prepared_again_unless_its_folder_changed(cache, warm, make_model):
    model = resolve_model(str(make_model()))
    shutil.rmtree(cache)
    assert prepare(model).graphs

    shutil.rmtree(cache)
    make_model(seed=1)
    with pytest.raises(ModelUnavailable, match=r"(?s)has changed.*reindex"):
        prepare(model)


def test_a_shortened_file_in_the_cache_is_made_again(cache, warm, make_model):
    model = resolve_model(str(make_model()))
    weights = prepare(model).folder / "fp32.bin"
    whole = weights.stat().st_size
    weights.write_bytes(b"")

    prepare(model)

    assert weights.stat().st_size == whole


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_new_cache_is_its_owner_s_alone(cache, warm, make_model):
    resolve_model(str(make_model()))

    assert cache.stat().st_mode & 0o777 == 0o700


def test_a_cache_that_cannot_be_written_names_the_variable(cache, make_model):
    cache.write_text("a file, not a folder")

    with pytest.raises(ModelUnavailable, match="PAPER_EXPLORER_CACHE"):
        resolve_model(str(make_model()))


class Hub(BaseHTTPRequestHandler):
    """Has one model, example/gated. Like the real hub, it lists that model's files and refuses to send them."""

    def do_GET(self):
        if self.path.startswith("/api/models/example/gated"):
            files = [{"rfilename": "config.json", "path": "config.json", "type": "file", "size": 2, "oid": "1"}]
            listing = files if "/tree/" in self.path else {"id": "example/gated", "sha": "1" * 40, "siblings": files}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(listing).encode())
        elif self.path.startswith("/example/gated"):
            self.send_response(401)
            self.send_header("X-Error-Code", "GatedRepo")
            self.end_headers()
        else:
            self.send_error(404)

    def do_HEAD(self):
        self.do_GET()


@pytest.fixture
def hub(cache, tmp_path, monkeypatch):
    """A hub on loopback, and an empty download cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


def test_a_gated_model_says_how_to_get_access(hub):
    with pytest.raises(ModelUnavailable, match=r"(?s)is gated.*Ask for access.*HF_TOKEN"):
        resolve_model("example/gated")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_an_untrusted_certificate_names_the_variable_that_mends_it(hub, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    hub.socket = context.wrap_socket(hub.socket, server_side=True)
    monkeypatch.setenv("HF_ENDPOINT", f"https://127.0.0.1:{hub.server_port}")

    with pytest.raises(ModelUnavailable, match=r"(?s)certificate is not trusted.*SSL_CERT_FILE"):
        resolve_model("example/absent")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with pytest.raises(ModelUnavailable, match="neither a folder nor a model"):
        resolve_model("example/absent")


def test_a_name_that_the_hub_lacks_is_refused(hub):
    with pytest.raises(ModelUnavailable, match="neither a folder nor a model"):
        resolve_model("example/absent")


def test_a_revision_that_the_hub_lacks_points_to_reindex(minilm, hub):
    with pytest.raises(ModelUnavailable, match="reindex"):
        prepare(replace(minilm, revision="0" * 40))


def test_a_first_use_with_no_network_says_so(hub, monkeypatch, closed_port):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed_port}")

    with pytest.raises(ModelUnavailable, match=r"(?s)Cannot download.*when online"):
        resolve_model()


def test_a_model_in_the_hub_s_cache_is_found_with_no_network(minilm, child, monkeypatch, closed_port):
    child.call("download", name=minilm.name, revision=minilm.revision)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed_port}")

    with Child() as offline:
        assert offline.call("download", name=minilm.name, revision=minilm.revision) == minilm.revision


@pytest.mark.parametrize("route", ["modules", "config", "pickle"])
def test_code_that_comes_with_a_model_is_never_run(route, cache, warm, make_model, tmp_path):
    folder, witness = make_model(), tmp_path / "witness"
    (folder / "custom.py").write_text(f"open({str(witness)!r}, 'w').close()\nclass Custom: pass\n")
    trusting = {"trust_remote_code": True, "weights_only": False}
    (folder / "sentence_bert_config.json").write_text(json.dumps({"model_args": trusting, "config_args": trusting}))
    if route == "modules":
        (folder / "modules.json").write_text(json.dumps([{"idx": 0, "name": "0", "path": "", "type": "custom.Custom"}]))
    elif route == "config":
        classes = {"AutoConfig": "custom.Custom", "AutoModel": "custom.Custom"}
        (folder / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": classes}))
    else:
        (folder / "model.safetensors").unlink()
        (folder / "pytorch_model.bin").write_bytes(f"cbuiltins\nopen\n(V{witness.as_posix()}\nVw\ntR.".encode())

    with pytest.raises(ModelUnavailable, match="its own code"):
        resolve_model(str(folder))
    assert not witness.exists()
