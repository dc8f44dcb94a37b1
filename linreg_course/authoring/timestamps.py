"""The only outputs that may differ between runs: the date and time in a statsmodels summary."""

import re
from pathlib import Path

#: In nbval's format, so that nbval and ``refresh --check`` hide the same things.
SANITISER = Path(__file__).with_name("timestamps.cfg")


def without_timestamps(text: str) -> str:
    rules = re.findall(r"^regex: (.*)\nreplace: (.*)$", SANITISER.read_text("utf-8"), re.MULTILINE)
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text
