"""The page at /docs: a plain list of the routes, made from their OpenAPI description."""

from html import escape
from typing import Any

_STYLE = (
    ":root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif } "
    "main { max-width: 52em; margin: 2em auto; padding: 0 1em } h2 { margin: 1.6em 0 0; font: 600 1em monospace } "
    "p { margin: 0.3em 0 }"
)


def docs_page(openapi: dict[str, Any]) -> str:
    sections = "\n".join(
        _section(f"{method.upper()} {path}", route, openapi["components"]["schemas"])
        for path, methods in openapi["paths"].items()
        for method, route in methods.items()
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>HTTP API · paper-explorer</title>
<link rel="icon" href="data:,">
<style>{_STYLE}</style>
<main>
<h1>HTTP API</h1>
<p>{escape(openapi["info"]["description"])}</p>
<p><a href="/openapi.json">/openapi.json</a> describes every parameter.</p>
{sections}
</main>
</html>
"""


def _section(title: str, route: dict[str, Any], schemas: dict[str, Any]) -> str:
    label, names = "Parameters", [each["name"] for each in route.get("parameters", ())]
    if body := route.get("requestBody"):
        model = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        label, names = "JSON", list(schemas[model]["properties"])
    takes = ", ".join(f"<code>{escape(name)}</code>" for name in names)
    return f"<h2>{escape(title)}</h2>\n<p>{escape(route['description'])}</p>\n" + (
        f"<p>{label}: {takes}</p>" if takes else ""
    )
