"""LaTeX: the prose of a document and of the files that it inputs."""

import posixpath
import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from explorer.errors import SourceError
from explorer.text.latex import from_latex
from explorer.tools.cite import latex_syntax as known
from explorer.tools.cite.draft import Draft, Line, Place, check_length
from explorer.tools.cite.folder import Folder, OutOfReachError, bytes_of, text_of
from explorer.tools.cite.latex_syntax import Source

_MOST_INPUTS = 1_000
_MOST_NESTING = 20  # of \input files and macros together
_MOST_EXPANSIONS = 50_000
_GAP = "…"  # stands for maths or a cross-reference
_PLAIN_MATHS = re.compile(r"\$([A-Za-z]|[\d.,]+(?:\\%)?)\$")  # as in "$k$-means" and "$65\%$"
_MACRO_NAME = re.compile(r"[{=]?\s*\\([A-Za-z@]+)(?:\s*\})?")
_PARAMETERS = re.compile(r"((?:#\d)+)")
_BARE_FILE_NAME = re.compile(r"([\w./-]+)")
_GLOBAL_NOTE = re.compile(r"(\([^()]{0,200}\)|<[^<>]{0,200}>)(?=[(\[{])")  # of \cites, and apacite
_UNKNOWN_COMMAND = re.compile(r"\\[A-Za-z@]+|[{}]")


class _Macro(NamedTuple):
    arity: int = 0
    default: str | None = None  # of the first argument, which is then optional
    body: str = ""


def read(draft: Draft, text: str, folder: Folder, path: Path | None) -> None:
    reader = _Reader(draft, folder, [path] if path else [])
    reader.read_file(Source(text, Place(1)))
    reader.end_paragraph()


class _Reader:
    def __init__(self, draft: Draft, folder: Folder, open_files: list[Path]) -> None:
        self._draft, self._folder, self._open_files = draft, folder, open_files
        self._pieces: list[Line] = []  # of the paragraph so far, still with accents as commands
        self._silent_until: str | None = None  # the environment whose text is being passed over
        self._macros: dict[str, _Macro] = {}
        self._expanding: list[str] = []
        self._depth = self._characters = self._inputs = self._expansions = 0

    def read_file(self, source: Source) -> None:
        if "\\begin{document}" in source.text:
            self._silent_until = self._silent_until or "document"
        self._read(source)

    def end_paragraph(self) -> None:
        by_line = groupby(self._pieces, lambda piece: piece.place)
        self._draft.add_paragraph([Line(_plain([*pieces]), place) for place, pieces in by_line])
        self._pieces = []

    def _read(self, source: Source) -> None:
        self._characters += len(source.text)
        check_length(self._characters, f"{self._draft.name}, with its inputs and macros,")
        if self._depth > _MOST_NESTING:
            self._draft.note(
                f"{self._draft.name} nests \\input or commands over {_MOST_NESTING} deep. "
                "What lies deeper was not read."
            )
            return
        self._depth += 1
        place = source.place
        while token := source.token():
            if token["command"]:
                self._command(token["command"], source, place)
            elif token["gap"] and not self._silent_until:
                self.end_paragraph()
            elif token["inline"] or token["display"]:
                plain = _PLAIN_MATHS.fullmatch(token[0])
                self._write(plain[1] if plain else _GAP, place)
            else:
                self._write(token["text"] or " ", place)
            place = source.place
        self._depth -= 1

    def _write(self, text: str, place: Place) -> None:
        if not self._silent_until:
            self._pieces.append(Line(text, place))

    def _command(self, name: str, source: Source, place: Place) -> None:
        if name in ("begin", "end"):
            act = self._begin if name == "begin" else self._end
            act((source.argument() or "").strip(), source, place)
        elif known.DEFINITION.fullmatch(name):
            self._define(source)
        elif known.CITATION.fullmatch(name) and not self._macros.get(name, _Macro()).arity:
            self._cite(name, source, place)
        elif name in known.INPUTS or name in known.IMPORTS:
            within = source.argument() if name in known.IMPORTS else None
            wanted = source.argument() or source.take(_BARE_FILE_NAME) or ""
            self._input(posixpath.join(within or "", wanted.strip().strip('"')), place)
        elif name in known.BIBLIOGRAPHIES:
            source.options()
            self._draft.bibliographies += _listed(source.argument())
        elif name in known.TITLES:
            self._draft.title = self._argument_as_text(source, place)
        elif known.HEADING.fullmatch(name):
            self.end_paragraph()
            self._draft.add_heading(self._argument_as_text(source, place))
        elif name in known.ASIDES:
            self._draft.references.append(self._argument_as_text(source, place))
        elif name in ("url", "href", "doi"):
            self._draft.references.append((source.argument() or "").replace("\\", ""))
        elif name == "iffalse":
            if not source.skip_false_branch():
                self._draft.note(f"\\iffalse ({place}) never ends, which hides the rest. Add \\fi.")
        elif name == "endinput":
            source.skip_rest()
        elif name == "let":
            source.take(_MACRO_NAME), source.take(_MACRO_NAME)
        else:
            self._other_command(name, source, place)

    def _other_command(self, name: str, source: Source, place: Place) -> None:
        if name in known.BREAKS:
            self.end_paragraph()
            source.options()
        if name == "bibitem":
            self._draft.printed_keys.update(_listed(source.argument()))
        elif known.CROSS_REFERENCE.fullmatch(name):
            source.argument()
            self._write(_GAP, place)
        elif name in known.UNPRINTED_ARGUMENTS:
            for _ in range(known.UNPRINTED_ARGUMENTS[name]):
                source.options(), source.argument()
        elif name in self._macros:
            self._expand(name, source, place)
        else:
            self._write(f"\\{name}", place)

    def _begin(self, environment: str, source: Source, place: Place) -> None:
        kind = environment.rstrip("*")
        if environment == "document" == self._silent_until:
            self._silent_until = None
        elif self._silent_until:
            return
        elif known.MATHS.fullmatch(kind) or known.FLOAT.fullmatch(kind):
            self._write(f" {_GAP} " if known.MATHS.fullmatch(kind) else " ", place)
            if self._expanding or source.ends_later(environment):
                self._silent_until = environment
            else:
                self._draft.note(
                    f"\\begin{{{environment}}} ({place}) never ends, so what follows was read as "
                    f"prose. Add \\end{{{environment}}}."
                )
        else:
            self.end_paragraph()
            source.options()
            for _ in range(known.LAYOUT_ARGUMENTS.get(kind, 0)):
                source.argument()
            if kind in ("abstract", "thebibliography"):
                self._draft.add_heading(kind.removeprefix("the"))

    def _end(self, environment: str, source: Source, place: Place) -> None:
        if environment == "document":
            source.skip_rest()
        elif environment == self._silent_until:
            self._silent_until = None
        elif not self._silent_until:
            self.end_paragraph()
            if environment in ("abstract", "thebibliography"):
                self._draft.add_heading("")

    def _cite(self, name: str, source: Source, place: Place) -> None:
        takes_many, keys = name.endswith("cites"), []
        while source.take(_GLOBAL_NOTE):
            pass
        source.options()
        while (listed := source.argument()) is not None:
            keys += _listed(listed)
            if not takes_many:
                break
            source.options()
        citation = self._draft.cite(keys, place)
        self._write("" if name == "nocite" else citation, place)

    def _define(self, source: Source) -> None:
        name = source.take(_MACRO_NAME)
        arity = (source.take(_PARAMETERS) or "").count("#")
        count, default, *_ = [*source.options(), None, None]
        if count and count.strip() in tuple("123456789"):
            arity = int(count)
        if (body := source.argument()) is not None and name:
            self._macros[name] = _Macro(arity, default, re.sub(r"%?\n\s*", " ", body))

    def _expand(self, name: str, source: Source, place: Place) -> None:
        arity, default, body = self._macros[name]
        self._expansions += 1
        if name in self._expanding or self._expansions > _MOST_EXPANSIONS:
            return  # its arguments are then read as they stand
        given = [] if default is None else (source.options() or [default])[:1]
        given += [source.argument() or "" for _ in range(arity - len(given))]
        check_length(body.count("#") * max(map(len, ["", *given])), f"\\{name} ({place})")
        text = re.sub(r"#([1-9])", lambda m: "".join(given[int(m[1]) - 1 : int(m[1])]), body)
        self._expanding.append(name)
        self._read(Source(text, place))
        self._expanding.pop()

    def _argument_as_text(self, source: Source, place: Place) -> str:
        source.options()
        around = self._pieces, self._silent_until
        self._pieces, self._silent_until = [], None
        self._read(Source(re.sub(r"\n\s*\n", "\n", source.argument() or ""), place))
        text = " ".join(_plain(self._pieces).split())
        self._pieces, self._silent_until = around
        return text

    def _input(self, wanted: str, place: Place) -> None:
        self._inputs += 1
        if self._inputs > _MOST_INPUTS:
            self._draft.note(f"Only the first {_MOST_INPUTS:,} \\input files were read.")
            return
        # TeX looks beside the main file; the import and subfiles packages, beside the current one.
        beside = dict.fromkeys(["", posixpath.dirname(place.file or "")])
        names = [posixpath.join(at, wanted + suffix) for at in beside for suffix in (".tex", "")]
        try:
            path = self._folder.find(names)
            if path in self._open_files:
                raise OutOfReachError("that file is already being read, so it would loop")
            name = self._folder.name_of(path)
            text = text_of(bytes_of(path, name), name)
        except (OutOfReachError, SourceError) as error:
            self._draft.note(
                f"\\input{{{wanted}}} ({place}) was skipped: {str(error).rstrip('.')}."
            )
            return
        self._draft.files.append(path)
        self._open_files.append(path)
        self.read_file(Source(text, Place(1, name)))
        self._open_files.pop()


def _listed(argument: str | None) -> list[str]:
    return [name for item in (argument or "").replace("%", "").split(",") if (name := item.strip())]


def _plain(pieces: list[Line]) -> str:
    text = from_latex("".join(piece.text for piece in pieces), is_source=True)
    return _UNKNOWN_COMMAND.sub("", text).replace("~", " ")
