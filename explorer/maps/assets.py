"""Join the ES modules into one script, and wrap a script in a page that can load nothing else."""

import base64
import hashlib
import html
import re
from pathlib import Path

STATIC = Path(__file__).parent / "static"
STYLES = (STATIC / "frame.css", STATIC / "panel" / "papers.css", STATIC / "map" / "map.css")

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|const) (\w+))", re.MULTILINE)
_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Ccircle cx='5' cy='5' r='4' fill='%235b93e0'/%3E%3Ccircle cx='12.5' cy='8' r='2.5' fill='%23dd7f52'/%3E"
    "%3Ccircle cx='7' cy='13' r='2.5' fill='%233fae80'/%3E%3C/svg%3E"
)


def script(entry: Path) -> str:
    """One module that does what `entry` and its imports do. Its exports become members of `entry`, a constant.

    A saved page or a widget cannot fetch modules, and users have no bundler. So ours keep to two forms, which are
    simple to join: `import { a, b } from "./file.js";`, and `export` in front of a `function` or a `const`.
    """
    names: dict[Path, str] = {}
    parts: list[str] = []

    def include(path: Path) -> str:
        if path not in names:
            source = path.read_text(encoding="utf-8")
            body = _IMPORT.sub(lambda m: f"const {m[1]} = {include((path.parent / m[2]).resolve())};", source)
            exports = ", ".join(name for _, name in _EXPORT.findall(body))
            body = _EXPORT.sub(r"\1", body)
            names[path] = f"module{len(names)}"
            parts.append(f"const {names[path]} = (() => {{\n{body}return {{ {exports} }};\n}})();\n")
        return names[path]

    last = include(entry.resolve())
    licences = (STATIC / "vendor" / "LICENSES.txt").read_text(encoding="utf-8")
    return f"/*\n{licences}*/\n{''.join(parts)}const entry = {last};\n"


def styles(*extra: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in (*STYLES, *extra))


def page(title: str, js: str, css: str, *, data: str = "", online: bool = False) -> str:
    """A whole HTML document. `data` is JSON for the script; an `online` page may call the server that sent it."""
    # regl compiles its drawing commands with Function(), hence unsafe-eval. No paper's text ever reaches it.
    policy = (
        f"default-src 'none'; script-src {_digest(js)} 'unsafe-eval'; style-src {_digest(css)}; img-src data:; "
        f"base-uri 'none'; form-action 'none'; connect-src '{'self' if online else 'none'}'"
    )
    inert = data.replace("<", "\\u003c")  # or a title could end the element that holds it
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<link rel="icon" href="{_ICON}">
<style>{css}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">{inert}</script>
<script type="module">{js}</script>
</body>
</html>
"""


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
