"""What the terminal, the page and an assistant all say of a paper, beside its fields."""

from explorer.paper import Paper


def link_of(paper: Paper) -> str | None:
    return paper.url or (f"https://doi.org/{paper.doi}" if paper.doi else None)


def joined_names(names: list[str]) -> str:
    # Given names may follow a comma, and then only a semicolon tells the people apart.
    return ("; " if any("," in name for name in names) else ", ").join(names)


def has_model_summary(paper: Paper) -> bool:
    """The sample's summaries must never pass for the authors' words."""
    return paper.fields.get("summary") == "model-written"
