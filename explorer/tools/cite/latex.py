"""LaTeX: the prose of a document and of the files that it inputs."""

import posixpath
import re
from itertools import groupby
from typing import NamedTuple

from explorer.errors import SourceError
from explorer.read.sources.source import path_to_text
from explorer.text.latex import from_latex
from explorer.tools.cite import latex_syntax as known
from explorer.tools.cite.draft import Draft, Line, Place, check_length
from explorer.tools.cite.files import bytes_of, find_in, text_of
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


def read(draft: Draft, text: str) -> None:
    reader = _Reader(draft)
    reader.read_file(Source(text, Place(1)))
    reader.end_paragraph()


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._open_files = draft, [path.resolve() for path in draft.files]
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
        while token := source.token():
            if token["command"]:
                self._command(token["command"], source)
            elif token["gap"] and not self._silent_until:
                self.end_paragraph()
            elif token["inline"] or token["display"]:
                plain = _PLAIN_MATHS.fullmatch(token[0])
                self._write(plain[1] if plain else _GAP, source)
            else:
                self._write(token["text"] or " ", source)
        self._depth -= 1

    def _write(self, text: str, source: Source) -> None:
        if not self._silent_until:
            self._pieces.append(Line(text, source.place))

    def _command(self, name: str, source: Source) -> None:
        draft = self._draft
        if name in ("par", "item", "bibitem", "maketitle", "newpage", "clearpage"):
            self.end_paragraph()
            source.options()
        match name:
            case "begin" | "end":
                act = self._begin if name == "begin" else self._end
                act((source.argument() or "").strip(), source)
            case "input" | "include" | "subfile":
                self._input("", source)
            case "import" | "subimport" | "inputfrom" | "includefrom":
                self._input(source.argument() or "", source)
            case "bibliography" | "addbibresource" | "addglobalbib":
                draft.bibliographies += _listed(source.argument())
            case "bibitem":
                draft.printed_keys.update(_listed(source.argument()))
            case "title" | "icmltitle":
                draft.title = self._argument_as_text(source)
            case "footnote" | "footnotetext" | "caption" | "subcaption":  # for what they cite
                draft.references.append(self._argument_as_text(source))
            case "url" | "href" | "doi":
                draft.references.append((source.argument() or "").replace("\\", ""))
            case "iffalse":
                if not source.skip_false_branch():
                    draft.note(f"\\iffalse ({source.place}) hides all the rest. Add its \\fi.")
            case "endinput":
                source.skip_rest()
            case "let":
                source.take(_MACRO_NAME), source.take(_MACRO_NAME)
            case _:
                self._other_command(name, source)

    def _other_command(self, name: str, source: Source) -> None:
        if known.DEFINITION.fullmatch(name):
            self._define(source)
        elif known.CITATION.fullmatch(name) and not self._macros.get(name, _Macro()).arity:
            self._cite(name, source)
        elif known.HEADING.fullmatch(name):
            self.end_paragraph()
            self._draft.add_heading(self._argument_as_text(source))
        elif known.CROSS_REFERENCE.fullmatch(name):
            source.argument()
            self._write(_GAP, source)
        elif name in known.UNPRINTED_ARGUMENTS:
            for _ in range(known.UNPRINTED_ARGUMENTS[name]):
                source.argument()
        elif name in self._macros:
            self._expand(name, source)
        else:
            self._write(f"\\{name}", source)

    def _begin(self, environment: str, source: Source) -> None:
        kind = environment.rstrip("*")
        if environment == "document" == self._silent_until:
            self._silent_until = None
        elif self._silent_until:
            return
        elif known.MATHS.fullmatch(kind) or known.FLOAT.fullmatch(kind):
            self._write(f" {_GAP} " if known.MATHS.fullmatch(kind) else " ", source)
            if self._expanding or source.ends_later(environment):
                self._silent_until = environment
            else:
                self._draft.note(
                    f"\\begin{{{environment}}} ({source.place}) never ends, so what follows was "
                    f"read as prose. Add \\end{{{environment}}}."
                )
        else:
            self.end_paragraph()
            source.options()
            for _ in range(known.LAYOUT_ARGUMENTS.get(kind, 0)):
                source.argument()
            if kind in ("abstract", "thebibliography"):
                self._draft.add_heading(kind.removeprefix("the"))

    def _end(self, environment: str, source: Source) -> None:
        if environment == "document":
            source.skip_rest()
        elif environment == self._silent_until:
            self._silent_until = None
        elif not self._silent_until:
            self.end_paragraph()
            if environment in ("abstract", "thebibliography"):
                self._draft.add_heading("")

    def _cite(self, name: str, source: Source) -> None:
        while source.take(_GLOBAL_NOTE):
            pass
        groups = iter(source.argument, None) if name.endswith("cites") else [source.argument()]
        citation = self._draft.cite([key for one in groups for key in _listed(one)], source.place)
        self._write("" if name == "nocite" else citation, source)

    def _define(self, source: Source) -> None:
        name = source.take(_MACRO_NAME)
        arity = (source.take(_PARAMETERS) or "").count("#")
        count, default, *_ = [*source.options(), None, None]
        if count and count.strip() in tuple("123456789"):
            arity = int(count)
        if (body := source.argument()) is not None and name:
            self._macros[name] = _Macro(arity, default, re.sub(r"%?\n\s*", " ", body))

    def _expand(self, name: str, source: Source) -> None:
        arity, default, body = self._macros[name]
        self._expansions += 1
        if name in self._expanding or self._expansions > _MOST_EXPANSIONS:
            return  # its arguments are then read as they stand
        given = [] if default is None else (source.options() or [default])[:1]
        given += [source.argument() or "" for _ in range(arity - len(given))]
        check_length(body.count("#") * max(map(len, ["", *given])), f"\\{name} ({source.place})")
        text = re.sub(r"#([1-9])", lambda m: "".join(given[int(m[1]) - 1 : int(m[1])]), body)
        self._expanding.append(name)
        self._read(Source(text, source.place))
        self._expanding.pop()

    def _argument_as_text(self, source: Source) -> str:
        around = self._pieces, self._silent_until
        self._pieces, self._silent_until = [], None
        self._read(Source(re.sub(r"\n\s*\n", "\n", source.argument() or ""), source.place))
        text = " ".join(_plain(self._pieces).split())
        self._pieces, self._silent_until = around
        return text

    def _input(self, within: str, source: Source) -> None:
        draft, named = self._draft, source.argument() or source.take(_BARE_FILE_NAME) or ""
        wanted = posixpath.join(within, named.strip().strip('"'))
        self._inputs += 1
        if self._inputs > _MOST_INPUTS:
            draft.note(f"Only the first {_MOST_INPUTS:,} \\input files were read.")
            return
        # TeX looks beside the main file; the import and subfiles packages, beside the current one.
        beside = dict.fromkeys(["", posixpath.dirname(source.place.file or "")])
        names = [posixpath.join(at, wanted + suffix) for at in beside for suffix in (".tex", "")]
        try:
            path = find_in(draft.folder, names)
            if path in self._open_files:
                raise SourceError("that file is already being read, so it would loop")
            name = path_to_text(path.relative_to(draft.folder or "").as_posix())
            text = text_of(bytes_of(path, name), name)
        except SourceError as error:
            cause = str(error).rstrip(".")
            draft.note(f"\\input{{{wanted}}} ({source.place}) was skipped: {cause}.")
            return
        draft.files.append(path)
        self._open_files.append(path)
        self.read_file(Source(text, Place(1, name)))
        self._open_files.pop()


def _listed(argument: str | None) -> list[str]:
    return [name for item in (argument or "").replace("%", "").split(",") if (name := item.strip())]


def _plain(pieces: list[Line]) -> str:
    text = from_latex("".join(piece.text for piece in pieces), is_source=True)
    return _UNKNOWN_COMMAND.sub("", text).replace("~", " ")
