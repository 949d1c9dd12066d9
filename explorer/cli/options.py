"""The options that mean the same wherever they fit."""

from typing import Annotated, Literal

from typer import Option

from explorer.search.choices import Mode

FormatName = Literal["table", "json", "jsonl", "csv", "bibtex", "ris", "markdown"]

LibraryFolder = Annotated[
    str | None,
    Option("--library", metavar="DIR", help="The library's folder; or set PAPER_EXPLORER_LIBRARY."),
]
Limit = Annotated[int, Option("-n", "--limit", min=1, metavar="N", help="How many.")]
Where = Annotated[
    list[str] | None,
    Option(
        "--where",
        metavar="COND",
        help="Only papers that pass: year=2020..2023, 'year>=2020', decision!=poster, "
        "authors~hinton. May be repeated.",
    ),
]
Ranking = Annotated[Mode, Option("--mode", help="Rank by meaning and words, or by one of them.")]
Explain = Annotated[bool, Option("--explain", help="Say why each paper ranked where it did.")]
Format = Annotated[
    FormatName | None,
    Option(
        "--format",
        metavar="FORMAT",
        help="table (the default), json, jsonl, csv, bibtex, ris or markdown.",
    ),
]
PlainFormat = Annotated[
    Literal["table", "json"] | None,
    Option("--format", metavar="FORMAT", help="table (the default) or json."),
]
Json = Annotated[bool | None, Option("--json", help="Short for --format json.")]
OutputFile = Annotated[
    str | None,
    Option("-o", "--output", metavar="FILE", help="Write here; the extension gives the format."),
]
Fields = Annotated[
    str | None,
    Option("--fields", metavar="NAMES", help="Export only these fields: id,title,url."),
]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="MODEL",
        help="fast (a new library's default), best, multilingual, a Hugging Face name or a folder.",
    ),
]
Device = Annotated[
    str,
    Option(
        "--device",
        metavar="DEVICE",
        show_default=False,
        help="What embeds: auto (the default: a GPU for a large job), cpu, cuda, cuda:N or mps.",
    ),
]
Ray = Annotated[
    str | None,
    Option("--ray", metavar="ADDRESS", help="Embed on a Ray cluster: HOST:PORT, auto or local."),
]
Yes = Annotated[bool, Option("-y", "--yes", help="Do not ask.")]

# What a command lets the user choose of its output, by the parameters of `Output.chosen`.
SUMMARY: dict[str, object] = {"form": PlainFormat, "as_json": Json}
REPORT = SUMMARY | {"target": OutputFile}
PAPERS = REPORT | {"form": Format}
PAPERS_WITH_FIELDS = PAPERS | {"fields": Fields}
