"""The map as a picture for a slide."""

import re
import textwrap
import warnings
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from matplotlib import rc_context, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

from explorer.landscape.colours import colour_of
from explorer.landscape.label_places import Room
from explorer.landscape.map import Label, Map
from explorer.text.wording import counted

_INCHES = (13.333, 7.5)  # a 16:9 slide
_DOTS_AN_INCH = 192
_FONT = "DejaVu Sans"  # comes with matplotlib
_MOST_LABELS = 40
_FEWEST_LABELS = 4  # a map of so few topics is labelled by their regions too
_MOST_VECTOR_POINTS = 10_000  # more would make an .svg too slow for a slide program
_LINE_LENGTH = 32
_GAP = 6  # dots around a label
_NEAR = 25  # dots
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_picture(paper_map: Map, form: str, stream: BinaryIO) -> list[str]:
    """Write a "png" or an "svg", and return notes on what it lacks."""
    labels = _labels_to_write(paper_map)
    fonts, unshown = _fonts_for("".join(label.text for label in labels))
    settings = {
        "font.family": [*fonts, "sans-serif"],
        "text.parse_math": False,
        "svg.fonttype": "none",  # names stay text, which a slide program can edit
        "svg.hashsalt": "map",
    }
    # A user's own matplotlibrc must not restyle it, nor send the names through TeX.
    with style.context("default"), rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = draw(paper_map, labels)
        figure.savefig(stream, format=form, metadata={"Date": None} if form == "svg" else None)
    notes = []
    named = {text.get_gid() for text in figure.axes[0].texts}
    if unnamed := sum(f"topic-{topic.id}" not in named for topic in paper_map.topics):
        notes.append(
            f"There was no room to name {counted(unnamed, 'topic')}; an .html map has all."
        )
    if unshown and form == "png":
        notes.append(
            f"No installed font has {unshown[:10]}, so the picture shows boxes there. Install one "
            "that has, such as Noto Sans CJK, or write an .svg."
        )
    return notes


def draw(paper_map: Map, labels: Sequence[Label]) -> Figure:
    figure = Figure(_INCHES, _DOTS_AN_INCH, facecolor="white")
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.015, 0.045, 0.97, 0.935))
    axes.set_axis_off()
    points, count = paper_map.points, len(paper_map.points)
    places = np.array([(point.x, point.y) for point in points])
    axes.scatter(
        *places.T,
        s=np.clip(2600 / count**0.62, 2, 220),
        c=[colour_of(point.topic) for point in points],
        alpha=0.75,
        linewidths=0,
        rasterized=count > _MOST_VECTOR_POINTS,
    )
    _frame(axes, places)
    caption = f"{counted(count, 'paper')} in {counted(len(paper_map.topics), 'topic')}"
    figure.text(0.015, 0.02, f"{caption}. Papers that are alike lie close together.", color="#666")
    room = Room(axes.bbox, axes.transData.transform(places))
    for label in labels:
        _write(axes, label, float(np.interp(len(labels), (6, 24, 40), (14, 10.5, 9))), room)
    return figure


def _frame(axes: Axes, places: np.ndarray) -> None:
    low, high = places.min(axis=0), places.max(axis=0)
    margin = np.maximum((high - low) * (0.03 if len(places) > 200 else 0.12), 0.01)
    axes.set(xlim=(low[0] - margin[0], high[0] + margin[0]))
    axes.set(ylim=(low[1] - margin[1], high[1] + margin[1]))


def _labels_to_write(paper_map: Map) -> list[Label]:
    deepest = 1 if len(paper_map.topics) <= _FEWEST_LABELS else 0
    labels = (label for label in paper_map.labels if label.level <= deepest)
    return sorted(labels, key=lambda label: (label.level, -label.size))[:_MOST_LABELS]


def _write(axes: Axes, label: Label, font_size: float, room: Room) -> None:
    """Put a label where there is room, with a line back if that is far from its papers."""
    colour = np.array(to_rgb(colour_of(label.topic)))
    ink, is_topic = tuple(colour * 0.55), label.level == 0
    text = axes.text(
        label.x,
        label.y,
        _in_lines(label.text),
        size=font_size if is_topic else font_size * 0.8,
        weight="bold" if is_topic else "normal",
        color=ink,
        ha="center",
        va="center",
        bbox={"boxstyle": "round,pad=0.25", "fc": "#ffffffd9", "ec": tuple(colour), "lw": 0.8},
        gid=f"topic-{label.topic}" if is_topic else None,
    )
    box = text.get_window_extent().padded(0.25 * font_size * _DOTS_AN_INCH / 72 + _GAP)
    if (shift := room.claim(box, label.size)) is None:
        text.remove()
        return
    own = axes.transData.transform((label.x, label.y))
    x, y = axes.transData.inverted().transform(own + shift)
    text.set_position((x, y))
    if not box.translated(*shift).padded(_NEAR).contains(*own):
        axes.plot((label.x, x), (label.y, y), color=ink, linewidth=0.8)


def _in_lines(name: str) -> str:
    """One phrase a line, and no more than two phrases: a slide is read from afar."""
    phrases = _NOT_IN_XML.sub(" ", name).split(", ")[:2]
    return "\n".join(line for phrase in phrases for line in textwrap.wrap(phrase, _LINE_LENGTH))


def _fonts_for(text: str) -> tuple[list[str], str]:
    """Installed fonts that between them have the text's characters, and the characters left."""
    fonts, missing = [], set(text)
    installed = sorted(
        fontManager.ttflist, key=lambda f: (f.name != _FONT, "Sans" not in f.name, f.name)
    )
    for font in installed:
        if not missing:
            break
        if font.name.startswith("Last Resort") or font.name in fonts:
            continue
        try:
            face = FT2Font(font.fname)
        except (OSError, RuntimeError):  # uninstalled since matplotlib listed it
            continue
        if having := {character for character in missing if face.get_char_index(ord(character))}:
            fonts.append(font.name)
            missing -= having
    return fonts, "".join(sorted(missing))
