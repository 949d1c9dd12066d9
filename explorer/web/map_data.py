"""A map in the form that the canvas draws, for the page and for the file alike."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from explorer.paper import Paper
from explorer.tools.landscape.colours import colour_of
from explorer.tools.landscape.map import Map


def map_data(paper_map: Map, papers: Iterable[Paper]) -> dict[str, Any]:
    """One list for each property of the points, which is half the size of one object a point."""
    titles = {paper.id: paper.label for paper in papers}
    points = [point for point in paper_map.points if point.id in titles]
    return {
        "ids": [point.id for point in points],
        "titles": [titles[point.id] for point in points],
        "x": [point.x for point in points],
        "y": [point.y for point in points],
        "topic": [point.topic for point in points],
        "topics": [
            {"id": topic.id, "name": topic.name, "size": topic.size, "colour": colour_of(topic.id)}
            for topic in paper_map.topics
        ],
        "labels": list(map(asdict, paper_map._labels)),
    }
