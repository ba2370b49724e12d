"""A real Firefox, driven through WebDriver BiDi. Playwright drives only its own builds, and not Debian's."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

import pytest

WAIT = """(async () => {
  for (const end = Date.now() + 90000; Date.now() < end; await new Promise((done) => setTimeout(done, 50))) {
    const value = (%s);
    if (value) return JSON.stringify(value);
  }
  throw new Error(`Waited in vain. The page says: ${document.body.innerText.slice(0, 500)}`);
})()"""


class Tab:
    def __init__(self, connection):
        self._connection, self._numbers, self.errors = connection, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self._context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        reply = self._exchange(method, params)
        assert reply["type"] == "success", reply
        return reply["result"]

    def _exchange(self, method, params):
        self._connection.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        while (reply := json.loads(self._connection.recv(timeout=120)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        return reply

    def goto(self, url):
        self.send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def wait_for(self, expression):
        """The value of a JavaScript expression, once it is true."""
        target = {"context": self._context}
        asked = {"expression": WAIT % expression, "target": target, "awaitPromise": True}
        for _ in range(3):  # going to another page ends a wait
            if (reply := self._exchange("script.evaluate", asked))["type"] == "success":
                break
        outcome = reply["result"]
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    def choose_files(self, selector, *paths):
        self.wait_for(f"document.querySelector({json.dumps(selector)})")
        locator = {"type": "css", "value": selector}
        element = self.send("browsingContext.locateNodes", context=self._context, locator=locator)["nodes"][0]
        files, element = list(map(str, paths)), {"sharedId": element["sharedId"]}
        self.send("input.setFiles", context=self._context, element=element, files=files)

    def type(self, keys, holding=""):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        if holding:
            actions = [{"type": "keyDown", "value": holding}, *actions, {"type": "keyUp", "value": holding}]
        self._perform({"type": "key", "id": "keys", "actions": actions})

    def click(self, selector):
        box = self.wait_for(f"document.querySelector({json.dumps(selector)})?.getBoundingClientRect()")
        move = {"type": "pointerMove", "x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform({"type": "pointer", "id": "mouse", "actions": [move, *presses]})

    def _perform(self, source):
        self.send("input.performActions", context=self._context, actions=[source])


@contextmanager
def firefox(profile):
    client = pytest.importorskip("websockets.sync.client")
    program = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    if not program:
        pytest.skip("there is no Firefox on PATH")
    # Without a GPU, Firefox offers WebGL only when told to. It must not look for updates or anything else outside.
    preferences = {"webgl.force-enabled": True, "ui.prefersReducedMotion": 1, "network.dns.disabled": True}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with _display() as display, _running(command, env=os.environ | display, stderr=subprocess.PIPE) as process:
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://[\d.:]+", line)))
        with client.connect(f"{address}/session", proxy=None, open_timeout=120, ping_interval=None) as connection:
            tab = Tab(connection)
            yield tab
            assert tab.errors == []


@contextmanager
def _display():
    """Even headless, Firefox on Linux gets WebGL only from an X server. Yields the environment that names one."""
    if not shutil.which("Xvfb"):
        yield {}
        return
    with _running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE) as server:
        yield {"DISPLAY": f":{server.stdout.readline().strip()}"}


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
