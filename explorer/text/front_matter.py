"""The YAML between two lines of dashes that may open a Markdown file."""

import re
from typing import Any

FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[\w-]+:)(.{0,100000}?)\n(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
_DEEPEST = 20


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Its fields, and the text with empty lines in its place. Every scalar, even `No`, is text.

    What is not valid YAML stays in the text. So does YAML that nests deeply or uses aliases, with
    which a few lines can stand for gigabytes.
    """
    if not (front := FRONT_MATTER.match(text)):
        return {}, text
    import yaml

    try:
        depth = 0
        for event in yaml.parse(front[1], yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST or isinstance(event, yaml.AliasEvent):
                return {}, text
        fields = yaml.load(front[1], yaml.BaseLoader)
    except yaml.YAMLError:
        return {}, text
    if not isinstance(fields, dict):
        return {}, text
    return fields, "\n" * front[0].count("\n") + text[front.end() :]
