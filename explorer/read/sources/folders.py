"""Folders: every export and PDF beneath one, and none of the clutter beside them.

Content decides a file's format, but any prose reads as a pasted abstract and many a script holds
a BibTeX entry. So among files that nobody named one by one, the name has a say.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from explorer.errors import SourceError
from explorer.read import formats
from explorer.read.record import Broken, Entry, Record
from explorer.read.sources.files import explaining_failures, read_path
from explorer.read.sources.source import ReadOptions, Source, path_to_text, text_to_path
from explorer.text.wording import command
from explorer_index.progress import OnProgress, Progress

_CLUTTER_SUFFIX = re.compile(
    r"\.(pyi?|pyc|ipynb|r|rmd|qmd|jl|m|[ch]|[ch]pp|cc|cu|rs|go|java|[jt]sx?|sh|bat|ps1|sql"  # code
    r"|html?|css|toml|ya?ml|ini|cfg|conf|lock|log|out|err|bak|tmp|part|crdownload|md5|sha\d+"
    r"|tex|sty|cls|bst|aux|bbl|bcf|blg|toc|fls|fdb_latexmk|synctex|typ"  # a manuscript
    r"|docx?|pptx?|od[tp]|rtf|rst|org|epub"
    r"|png|jpe?g|gif|svg|eps|tiff?|webp|heic|mp[34]|mov|wav"
    r"|zip|tar|tgz|7z|rar|exe|dll|so|npy|npz|pkl|pt|safetensors|db|sqlite)"
)
_CLUTTER_NAME = re.compile(
    r"(readme|licen[cs]e|copying|notice|changelog|contributing|code_of_conduct|authors|todo|notes?"
    r"|requirements|makefile|dockerfile|cmakelists)([-_. ].*)?"
)
_CLUTTER_JSON = {"package.json", "package-lock.json", "tsconfig.json", "config.json"}
_TOOL_FOLDERS = {"node_modules", "__pycache__", "__MACOSX", "site-packages"}
_PROSE_SUFFIXES = {"", ".txt", ".md", ".markdown"}
_FEWEST_TITLE_WORDS = 4
_FEWEST_ABSTRACT_WORDS = 15
_EXPORT_SUFFIXES = {".bib", ".bibtex", ".ris", ".nbib", ".enw", ".ciw"}
_DATA_SUFFIXES = {".txt", ".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".xml", ".parquet", ".pdf"}
_ENTRIES_TO_JUDGE_BY = 50
_PASSED_OVER = Broken("Seems to be no list of papers. If it is, add it by itself.", harmless=True)


def read_folder(source: Source, progress: OnProgress) -> Iterator[Entry]:
    root = text_to_path(source.location)
    if (root / "library.db").is_file():
        raise SourceError(
            f"{source.location} is a paper-explorer library, not a source. "
            f"Open it with --library, as in: {command('info', '--library', root)}"
        )
    with explaining_failures(source.location):
        found = list(_walk(root, visited=set()))
    for done, (path, problem) in enumerate(found):
        progress(Progress(f"Reading {source.name}", done, len(found)))
        name = path_to_text(path.relative_to(root).as_posix())
        entries = [Broken(problem)] if problem else _read_member(path, name, source.options)
        for entry in entries:
            yield replace(entry, file=name)
    progress(Progress(f"Reading {source.name}", len(found), len(found)))


def _walk(folder: Path, visited: set[Path]) -> Iterator[tuple[Path, str | None]]:
    """Each file in sorted order, or a path with the reason why it cannot be looked into."""
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith((".", "~$")):  # "~$" marks the lock file of an open workbook
            continue
        try:
            if path.is_dir():
                if path.resolve() not in visited and not _is_tool_folder(path):
                    yield from _walk(path, visited)
            elif path.is_file():
                yield path, None
            elif not path.exists():
                yield path, "The link leads nowhere. Mend or delete it."
        except OSError as error:
            yield path, f"Cannot be opened: {error.strerror}. Check its permissions."


def _read_member(path: Path, name: str, options: ReadOptions) -> Iterator[Entry]:
    if _is_clutter(path):
        yield _PASSED_OVER
        return
    try:
        entries = read_path(path, name, options)
        opening = list(islice(entries, _ENTRIES_TO_JUDGE_BY if _is_prose(path) else 1))
        is_no_list = not opening or (_is_prose(path) and _are_jottings(opening))
        yield from [_PASSED_OVER] if is_no_list else chain(opening, entries)
    except formats.NotPapers as error:
        yield Broken(str(error), harmless=not _promises_papers(path))
    except SourceError as error:
        yield Broken(str(error))


def _is_clutter(path: Path) -> bool:
    """Whether the name alone says that this is code, a picture, a manuscript or a note."""
    name = _unpacked_name(path)
    if _is_prose(path) and _CLUTTER_NAME.fullmatch(name.stem):
        return True
    return bool(_CLUTTER_SUFFIX.fullmatch(name.suffix)) or name.name in _CLUTTER_JSON


def _is_prose(path: Path) -> bool:
    """Whether the name would suit a pasted list and a page of notes equally well."""
    return _unpacked_name(path).suffix in _PROSE_SUFFIXES


def _are_jottings(entries: Sequence[Entry]) -> bool:
    """Whether these are mostly too slight to be papers: a few words, and no author or year."""
    records = [entry for entry in entries if isinstance(entry, Record)]
    return 2 * sum(map(_is_substantial, records)) < max(len(records), 1)


def _is_substantial(record: Record) -> bool:
    if any(record.values.get(name) for name in ("id", "authors", "year", "venue", "doi", "url")):
        return True
    title, abstract = (str(record.values.get(name) or "").split() for name in ("title", "abstract"))
    is_heading = 0 < len(title) < _FEWEST_TITLE_WORDS  # "Installation", "Next steps"
    return len(abstract) >= _FEWEST_ABSTRACT_WORDS and not is_heading


def _is_tool_folder(path: Path) -> bool:
    """Whether a program keeps this folder for itself, as with a library or an environment."""
    markers = ("library.db", "pyvenv.cfg")
    return path.name in _TOOL_FOLDERS or any((path / marker).is_file() for marker in markers)


def _promises_papers(path: Path) -> bool:
    """Whether a file of this name that holds no papers is more likely damaged than unrelated."""
    suffix = _unpacked_name(path).suffix
    # A download or an export that failed leaves an empty file.
    return suffix in _EXPORT_SUFFIXES or (suffix in _DATA_SUFFIXES and not path.stat().st_size)


def _unpacked_name(path: Path) -> Path:
    return Path(path.name.lower().removesuffix(".gz"))
