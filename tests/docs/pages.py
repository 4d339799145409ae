"""Splits the project's Markdown into prose and code."""

import re
from pathlib import Path
from typing import NamedTuple

MANUAL = sorted(Path("docs").glob("*.md"))
PAGES = [Path("README.md"), *MANUAL, *sorted(Path().glob("legacy-models/*.md")), *sorted(Path().glob("tests/*/*.md"))]

CODE = re.compile(
    r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$|(?<=\n\n)(?P<indented>(?: {4}.*\n)+)|`(?P<inline>[^`]+)`",
    re.MULTILINE,
)


class Code(NamedTuple):
    kind: str  # "inline", the language of a block, or "" for a block that names none
    text: str


def code_in(text):
    for found in CODE.finditer(text):
        if found["inline"]:
            yield Code("inline", " ".join(found["inline"].replace("\\|", "|").split()))
        else:
            yield Code(found["language"] or "", found["fenced"] or found["indented"] or "")


def without_blocks(text):
    return CODE.sub(lambda found: found[0] if found["inline"] else "", text)
