"""The tokens of Typst's two modes, markup and code. What is never closed runs to the end of the file."""

import re

_LABEL = r"[\w-]++(?:[.:]++[\w-]++)*+"
_COMMENT = r"(?P<comment>//[^\n]*)|(?P<block>/\*)"
_RAW_OR_MATH = r"(?P<silent>(?P<fence>`{3,})(?s:.*?)(?:(?P=fence)|\Z)|`[^`]*(?:`|\Z)|\$(?:\\(?s:.)?|[^$\\])*+(?:\$|\Z))"
MARKUP = re.compile(
    rf"(?P<link>https?://[^\s\[\]<>\"]+)|{_COMMENT}|{_RAW_OR_MATH}|\\(?P<escaped>\S)|<(?P<label>{_LABEL})>"
    rf"|@(?P<reference>{_LABEL})|(?P<hash>#)|(?P<open>\[)|(?P<close>\])|(?P<heading>^[ \t]*=+[ \t]+)|(?P<newline>\n)"
    r"|(?P<space>^[ \t]*(?:[-+/]|\d+\.)[ \t]|[~\\])|(?P<emphasis>(?<![^\W_])[*_]|[*_](?![^\W_]))",
    re.MULTILINE,
)
CODE = re.compile(
    rf"{_COMMENT}|{_RAW_OR_MATH}|\"(?P<string>(?:\\(?s:.)?|[^\"\\])*+)(?:\"|\Z)|<(?P<label>{_LABEL})>"
    r"|(?<![\w-])(?P<argument>[\w-]+):"
    r"|(?P<name>[^\W\d][\w-]*)|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<comma>,)|(?P<end>[;\n])"
)
NAME = re.compile(r"[^\W\d][\w-]*(?:\.[^\W\d][\w-]*)*")
