"""Where each kind of XML keeps a paper's fields. Paths are ElementTree's, without namespaces."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from explorer.text.author_lists import split_authors
from explorer.text.identifiers import parse_arxiv_id

Values = dict[str, object]
_LIST_FIELDS = frozenset({"authors", "keywords", "categories", "mesh"})

# For each field, paths of which the first that finds text is taken. "a@b" is an attribute.
_FEED = {
    "id": "id guid",
    "title": "title",
    "abstract": "summary description content",
    "authors": "author/name author",
    "published": "published pubDate date updated",
    "updated": "updated",
    "doi": "doi DOI",
    "url": "link[@rel='alternate']@href link@href link",
    "categories": "category@term category",
    "primary_category": "primary_category@term",
    "comment": "comment",
    "journal_ref": "journal_ref journal_reference",
    "announce_type": "announce_type",
}
_PUBMED = {
    "id": "*/PMID",
    "pmid": "*/PMID",
    "title": ".//ArticleTitle .//VernacularTitle .//BookTitle",
    "year": ".//PubDate/Year .//PubDate/MedlineDate",
    "venue": ".//Journal/Title .//Book/CollectionTitle .//Book/BookTitle",
    # Not ".//ArticleId", since each reference has one too.
    "doi": "*/ArticleIdList/ArticleId[@IdType='doi'] .//ELocationID[@EIdType='doi']",
    "pmcid": "*/ArticleIdList/ArticleId[@IdType='pmc']",
    "volume": ".//JournalIssue/Volume",
    "number": ".//JournalIssue/Issue",
    "pages": ".//MedlinePgn",
    "issn": ".//Journal/ISSN",
    "keywords": ".//Keyword",
    "mesh": ".//MeshHeading/DescriptorName",
    "publication_type": ".//PublicationType",
    "language": ".//Language",
    "affiliations": ".//Affiliation",
    "publisher": ".//PublisherName",
}
_ENDNOTE = {
    "title": "titles/title",
    "abstract": "abstract",
    "authors": "contributors/authors/author",
    "editor": "contributors/secondary-authors/author",
    "year": "dates/year",
    "date": "dates/pub-dates/date",
    "venue": "titles/secondary-title periodical/full-title",
    "doi": "electronic-resource-num",
    "url": "urls/related-urls/url urls/web-urls/url",
    "keywords": "keywords/keyword",
    "number": "issue number",
    "entry_type": "ref-type@name",
    "affiliations": "auth-address",
    "accession_number": "accession-num",
}
_ANTHOLOGY = {
    "title": "title",
    "abstract": "abstract",
    "doi": "doi",
    "pages": "pages",
    "citation_key": "bibkey",
    "award": "award",
    "language": "language",
}


def _at(record: Element, paths: dict[str, str]) -> Values:
    return {
        name: texts if len(texts) > 1 or name in _LIST_FIELDS else texts[0]
        for name in paths
        if (texts := _first(record, paths[name]))
    }


def _filled(values: Values) -> Values:
    return {name: value for name, value in values.items() if value}


def _first(element: Element, paths: str) -> list[str]:
    return next(filter(None, (_texts(element, path) for path in paths.split())), [])


def _texts(element: Element, place: str) -> list[str]:
    path, attribute = place.rsplit("@", 1) if "@" in place.rpartition("]")[2] else (place, "")
    found = (e.get(attribute, "") if attribute else _text(e) for e in element.iterfind(path))
    return list(dict.fromkeys(text.strip() for text in found if text.strip()))


def _text(element: Element) -> str:
    # Titles and abstracts hold inline tags, at the first of which `.text` would stop.
    if element.tag == "tex-math":
        return f"${''.join(element.itertext())}$"
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)


def _names(record: Element, path: str, *parts: str) -> list[str]:
    people = record.iterfind(path)
    return [" ".join(text for part in parts for text in _first(p, part)) for p in people]


def _feed_entry(entry: Element, _: Sequence[Element]) -> Values:
    values = _at(entry, _FEED)
    arxiv_id = parse_arxiv_id(str(values.get("id", "")).removeprefix("oai:arXiv.org:"))
    creators = [name for line in _texts(entry, "creator") for name in split_authors(line)]
    url = arxiv_id and f"https://arxiv.org/abs/{arxiv_id}"
    return values | _filled({"id": arxiv_id, "arxiv_id": arxiv_id, "url": url, "authors": creators})


def _pubmed_article(article: Element, _: Sequence[Element]) -> Values:
    values = _at(article, _PUBMED)
    sections = article.findall(".//Abstract/AbstractText") or article.findall(".//AbstractText")
    labels = (section.get("Label", "").replace("UNLABELLED", "") for section in sections)
    people = ".//AuthorList[@Type='authors']/Author"
    people = people if article.find(people) is not None else ".//Article/AuthorList/Author"
    found: Values = {
        "abstract": " ".join(
            f"{label}: {_text(section)}" if label else _text(section)
            for label, section in zip(labels, sections, strict=True)
        ),
        "authors": _names(article, people, "ForeName Initials", "LastName CollectiveName"),
        "url": "pmid" in values and f"https://pubmed.ncbi.nlm.nih.gov/{values['pmid']}/",
    }
    return values | _filled(found)


def _anthology_paper(paper: Element, ancestors: Sequence[Element]) -> Values:
    values = _at(paper, _ANTHOLOGY) | _filled({"authors": _names(paper, "author", "first", "last")})
    if len(ancestors) < 2:
        return values
    collection, volume = ancestors[-2:]
    event, part, number = (element.get("id", "") for element in (collection, volume, paper))
    if event[:1].isdigit():
        identifier = f"{event}-{part}.{number}"
    else:  # before 2020, volume and paper shared four digits
        is_workshop = event.startswith("W") or event == "C69" or len(part) > 1
        part = part.zfill(2 if is_workshop else 1)
        identifier = f"{event}-{part}{number.zfill(4 - len(part))}"
    found: Values = {
        "id": identifier,
        "url": f"https://aclanthology.org/{identifier}",
        "year": _first(volume, "meta/year"),
        "venue": _first(volume, "meta/booktitle"),
        "publisher": " ".join(_first(volume, "meta/publisher")),
    }
    return values | _filled(found)


def _endnote_record(record: Element, _: Sequence[Element]) -> Values:
    values = _at(record, _ENDNOTE)
    used = (*values, *" ".join(_ENDNOTE.values()).split(), "ref-type")
    # The rest, such as volume, pages, notes and custom1, are named well enough as they are.
    rest = (c for c in record if c.tag not in used and all(inner.tag == "style" for inner in c))
    return values | _filled({child.tag: _text(child) for child in rest})


# By the name of the element that holds one paper. Each is given it, and the elements around it.
XML_DIALECTS = {
    "entry": _feed_entry,
    "item": _feed_entry,
    "PubmedArticle": _pubmed_article,
    "PubmedBookArticle": _pubmed_article,
    "record": _endnote_record,
    "paper": _anthology_paper,
}
