"""Seeded round trips, and damage that must never crash a reader or pass unnoticed."""

import contextlib
import csv
import io
import json
import random
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.errors import SourceError
from explorer.read.clean import UnusableRecord, to_paper
from explorer.read.formats import standardise
from explorer.read.record import Broken, Record
from tests.read.formats.reading import entries, texts

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)
WORDS = ["moss", "Zoë", "苔藓", "5%", "a<b", "R&D", "$x_1$", '"so"', "a,b", "c;d", "e|f", "@", "TY"]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)
lists = st.lists(st.tuples(phrases, phrases.map("We saw {}.".format)), min_size=1, max_size=5)


def delimited(rows, separator):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("Title", "Abstract"), *rows])
    return stream.getvalue()


def objects(rows):
    return [{"title": title, "abstract": abstract} for title, abstract in rows]


def each(layout, rows):
    return "".join(layout % row for row in rows)


WRITERS = {
    "JSON Lines": lambda rows: "".join(json.dumps(row) + "\n" for row in objects(rows)),
    "JSON": lambda rows: json.dumps(objects(rows), indent=1),
    "CSV": lambda rows: delimited(rows, ","),
    "semicolons": lambda rows: delimited(rows, ";"),
    "TSV": lambda rows: delimited(rows, "\t"),
    "RIS": lambda rows: each("TY  - JOUR\nTI  - %s\nAB  - %s\nER  - \n", rows),
    "MEDLINE": lambda rows: each("PMID- 1\nTI  - %s\nAB  - %s\n\n", rows),
    "EndNote": lambda rows: each("%%0 Book\n%%T %s\n%%X %s\n\n", rows),
    "BibTeX": lambda rows: each("@book{k,\n title = {%s},\n abstract = {%s}\n}\n", rows),
    "Atom": lambda rows: "<feed>{}</feed>".format(
        each(
            "<entry><title>%s</title><summary>%s</summary></entry>\n",
            [tuple(map(escape, row)) for row in rows],
        )
    ),
    "labels": lambda rows: each("Title: %s\nAbstract: %s\n\n", rows),
    "Markdown": lambda rows: each("## %s\n\n**Abstract**: %s\n\n", rows),
}
ROWS = [(f"Moss on roof {n}", f'We saw "moss", and more, on roof {n}.') for n in range(4)]


@pytest.mark.parametrize("kind", WRITERS)
@seeded
@given(rows=lists)
def test_what_is_written_is_read_back(kind, rows):
    assert texts(WRITERS[kind](rows), encoding="utf-8") == rows


@pytest.mark.parametrize("kind", WRITERS)
def test_random_damage_never_crashes(kind):
    chance = random.Random(kind)
    for _ in range(80):
        content = bytearray(WRITERS[kind](ROWS).encode())
        for _ in range(chance.randint(1, 6)):
            place = chance.randrange(len(content))
            insert = chance.choices(b'{}[]()<>"\\,;:=@#%&|*-\n\t \0\xe9a1', k=chance.randint(0, 3))
            content[place : place + chance.randint(0, 9)] = insert
        with contextlib.suppress(SourceError):
            for entry in entries(bytes(content)):
                with contextlib.suppress(UnusableRecord):
                    assert isinstance(entry, Broken) or to_paper(entry.values)


@pytest.mark.parametrize("kind", ["JSON Lines", "JSON", "CSV", "RIS", "BibTeX", "Atom"])
def test_a_file_cut_within_a_record_never_reads_cleanly(kind):
    text = WRITERS[kind](ROWS)
    for end in range(text.index("We saw"), text.index("more, on roof 0")):
        if text[end - 1] == '"':  # in CSV, the cut then looks like the end of a cell
            continue
        try:
            found = entries(text[:end])
        except SourceError:
            continue
        assert not all(isinstance(entry, Record) or entry.harmless for entry in found)


NAMES = """abstract authors year doi url venue id keywords fields aliases source Notes notes date
    content forum authorships abstract_inverted_index issued date-parts paperId itemType creators
    authors_parsed eventtype name value citingPaper"""
KEYS = st.sampled_from(NAMES.split())
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | phrases
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(seeded, max_examples=100)
@given(st.dictionaries(KEYS, values, max_size=7))
def test_any_record_becomes_a_paper_that_survives_its_json_form(record):
    paper = to_paper({**standardise(record), "title": "Moss"})
    stored = json.dumps(paper.to_dict(), allow_nan=False, ensure_ascii=False).encode()

    assert to_paper(standardise(json.loads(stored))) == paper
