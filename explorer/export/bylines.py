"""What the terminal, the page and an assistant all say of a paper, below its title."""

from explorer.paper import Paper

MOST_AUTHORS = 3  # in a list of results


def link_of(paper: Paper) -> str | None:
    return paper.url or (f"https://doi.org/{paper.doi}" if paper.doi else None)


def joined_names(names: list[str]) -> str:
    # Given names may follow a comma, and then only a semicolon tells the people apart.
    return ("; " if any("," in name for name in names) else ", ").join(names)


def names_of(paper: Paper, most: int | None = None) -> str:
    names = paper.authors[:most]
    joined = joined_names(names)
    return f"{joined} et al." if len(names) < len(paper.authors) else joined


def has_model_summary(paper: Paper) -> bool:
    """The sample's summaries must never pass for the authors' words."""
    return paper.fields.get("summary") == "model-written"


def published_in(paper: Paper) -> str:
    venue, year = paper.venue or "", str(paper.year or "")
    return venue if year in venue else f"{venue} {year}".strip()
