"""What LaTeX's commands and environments mean to a reader who wants only the prose."""

import re

CITATION = re.compile(r"(?!(?:set|new|bibpunct)\w*|\w*(?:style|text)$)[A-Za-z]*[cC]ite[A-Za-z]*")
CROSS_REFERENCE = re.compile(r"(?:[cCvV]|eq|auto|page|name|sub)?ref")
HEADING = re.compile(r"part|chapter|(?:sub){0,2}section|(?:sub)?paragraph")
DEFINITION = re.compile(r"(?:new|renew|provide)command|DeclareRobustCommand|[gex]?def")
INPUTS = ("input", "include", "subfile")
IMPORTS = ("import", "subimport", "inputfrom", "includefrom")  # these take a folder first
BIBLIOGRAPHIES = ("bibliography", "addbibresource", "addglobalbib")
TITLES = ("title", "icmltitle")
ASIDES = ("footnote", "footnotetext", "caption", "subcaption")  # read only for what they cite
BREAKS = ("par", "item", "bibitem", "maketitle", "newpage", "clearpage")

# Their text is no prose, though a citation in a caption or a table still counts.
FLOAT = re.compile(
    r"(?:wrap|sideways|sub|long|margin|teaser)?(?:figure|table)|tabular[xy]?|tikzpicture|picture"
    r"|algorithm(?:ic|2e)?|listing|CCSXML|(?:IEEE)?keywords?|icmlauthorlist|acks?"
    r"|acknowledge?ments?"
)
MATHS = re.compile(
    r"(?:sub)?equations?|(?:fl)?align(?:at)?|gather|multline|(?:IEEE)?eqnarray|(?:display|d)?math"
)
# How many of an environment's arguments are layout.
LAYOUT_ARGUMENTS = {"thebibliography": 1, "minipage": 1, "multicols": 1, "restatable": 2}

_UNPRINTED_BY_COUNT = {
    0: "xspace",
    1: """documentclass usepackage RequirePackage bibliographystyle label index pagestyle
        thispagestyle vspace hspace color includegraphics graphicspath hypersetup author date
        thanks affiliation affil address institute institution email orcid keywords textcolor
        colorbox todo marginpar texorpdfstring captionsetup setcitestyle citestyle ensuremath
        icmltitlerunning icmlkeywords titlerunning authorrunning shorttitle ccsdesc acks
        pagenumbering linespread phantom scalebox sout lstinputlisting bibinfo bibfield""",
    2: """setlength addtolength setcounter addtocounter newtheorem DeclareMathOperator resizebox
        fontsize rule icmlauthor icmlaffiliation icmlcorrespondingauthor markboth""",
    3: "definecolor newenvironment renewenvironment addcontentsline",
}
# How many arguments to pass over. Of any other command, the name goes and the arguments stay.
UNPRINTED_ARGUMENTS = {
    name: count for count, names in _UNPRINTED_BY_COUNT.items() for name in names.split()
}
