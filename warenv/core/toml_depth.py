"""Measuring how deeply TOML text nests, before parsing it: a parser's memory grows with the square of a key's parts."""

import re

from warenv.core.limits import MAX_DEPTH

# A string's closing quotes are optional, so that no text is scanned twice. The parser refuses one without them.
_TOKEN = re.compile(
    "|".join(
        [
            r'"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*(?:"{3,5})?',
            r"'''[^']*(?:'(?!'')[^']*)*(?:'{3,5})?",
            r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?',
            r"'[^'\n]*'?",
            r"#.*",
            r"[\[\]{}=,.\n]",
        ]
    )
)


def too_deep_at(text: str) -> int | None:
    """The offset at which the keys and brackets that lead to a value first number more than `MAX_DEPTH`."""
    depth, header_depth, in_key = 1, 0, True
    brackets: list[tuple[str, int]] = []
    for token in _TOKEN.finditer(text):
        match token[0]:
            case "\n" if not brackets:
                depth, in_key = header_depth + 1, True
            case "." if in_key:
                depth += 1
            case "=":
                in_key = False
            case "[" if in_key and not brackets:
                depth = 1
            case "]" if not brackets:
                header_depth = depth
            case "[" | "{":
                depth, in_key = depth + 1, token[0] == "{"
                brackets.append((token[0], depth))
            case "," if brackets:
                in_key, depth = brackets[-1][0] == "{", brackets[-1][1]
            case "]" | "}" if brackets:
                brackets.pop()
                in_key = False
        if depth > MAX_DEPTH and token[0] in ".=[{":
            return token.start()
    return None
