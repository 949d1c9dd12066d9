"""The copyright notice that a publisher appends to an abstract.

An abstract may quote such words or be about them, so a tail goes only if it opens as a notice does
and every sentence of it reads as one: names, numbers and the few words that notices are made of.
"""

import re

from explorer.text.terms import STOP_WORDS

_OPENING = re.compile(
    r"""(?:^ | (?<=[.!?。)\]]) (?<!e\.g\.|i\.e\.|viz\.) | (?<=[.!?]["”]|\];)) [ ]? [(\[]? (?:
      (?:(?:Crown[ ])?Copyright:?[ ]?)? [©Ⓒ] (?=[ ]?\w)
    | (?:Crown[ ])? (?i:copyright):?[ ] (?:\([Cc]\) | (?:19|20)\d\d\b)
    | (?P<item>\([Cc]\)) [ ]?(?:19|20)\d\d,?[ ](?=[A-Z])
    | Copyright[ ]of[ ].{1,200}?[ ]property[ ]of[ ].{1,200}?[ ]may[ ]not[ ]be[ ]copied[^.]*
    | Copyright[ ]of[ ](?:[A-Z&]\S*[ ]){1,20}is[ ]the[ ]property[ ]of
    | Psyc(?i:info)[ ]Database[ ]Record | This[ ]article[ ]is[ ]protected[ ]by[ ]copyright
    | ABSTRACT[ ]FROM[ ](?:AUTHOR|PUBLISHER) | Published[ ]by[ ]Elsevier | All[ ]rights[ ]reserved
    )""",
    re.X,
)
# Looking for these first spares most abstracts the pattern.
_HINTS = ("©", "Ⓒ", "opyright", "c) ", "C) ", "Psyc", "ACT FROM", "Elsevier", "reserved")
# EBSCO's notice, the longest in use, has about 600 characters.
_LONGEST = 800

# The first sentence only says who holds the rights, in names and these words.
_OF_HOLDERS = frozenset(
    """a affiliates al all and as author authors behalf by c co company compilation copyright de der
    des division du employer et exclusive for für group held imprint in its journal la licence
    license licensee licensors nature of on or owner part published publisher reserved right rights
    s the their to trading und under us van von y""".split()  # noqa: SIM905
)
# Those after it may also give the terms of use.
_OF_TERMS = _OF_HOLDERS | frozenset(
    """abridged abstract abstracts access accuracy an any applies are article articles at be
    cited commercial copy credited distributed distribution domain download droits e email feature
    full given government highlighted however individual is licensed mail material may medium no non
    open original p permission permissions permits permitted please print prohibited properly
    protected provided public publication re refer reproduction réservés see should source terms
    this tous unauthorized unrestricted use users version warranty which
    work""".split()  # noqa: SIM905
)
# One of these marks a sentence as part of a notice, where a mere row of names might be anything.
_MARK = re.compile(
    r"(?i)©|copyright|reserved|réservés|rights|prohibited|publish|licen[cs]|permi|warranty"
    r"|abridged|\busers\b|re-use|public domain|this issue|(?:19|20)\d\d\b"
    r"|\b(?:inc|ltd|llc|gmbh|press|elsevier|wiley|springer)\b"
)
# What a notice may hold although its words are not listed.
_EXCUSED = re.compile(
    r"https?://[^\s)]+|\S+@\S+|\[email \w+\]|(?<=mail):|\(Source: [\w ]+\)|(?<=given )about"
)
# After "Inc." or an initial, only what reads like the start of a sentence is one.
_SENTENCE_BREAK = re.compile(
    r"(?:(?<=\w{4})|(?<=\))|^)\. ?(?=[A-Z(])|\. (?=[A-Z][a-z]+ (?!and |et )[a-z])"
)
# A quotation, a question, or a label such as "Keywords:".
_PROSE_PUNCTUATION = re.compile(r"""["“”?!]|[:：](?! ?\d)""")


def without_notice(text: str) -> str:
    while any(text.find(hint, -_LONGEST) >= 0 for hint in _HINTS):
        openings = _OPENING.finditer(text, max(0, len(text) - _LONGEST))
        if not (notice := next(filter(_ends_as_notice, openings), None)):
            break
        text = text[: notice.start()]
    return text


def _ends_as_notice(opening: re.Match[str]) -> bool:
    text = opening.string
    tail, rest = text[opening.start() :], _EXCUSED.sub("", text[opening.end() :])
    is_within_brackets = tail.count(")") > tail.count("(")
    is_list_item = opening["item"] and "(b)" in text.lower() and not _MARK.search(rest)
    if is_within_brackets or is_list_item or _PROSE_PUNCTUATION.search(rest):
        return False
    holders, *terms = _SENTENCE_BREAK.split(rest)
    return _has_only_names_and(_OF_HOLDERS, holders) and all(
        _MARK.search(sentence) and _has_only_names_and(_OF_TERMS, sentence) for sentence in terms
    )


def _has_only_names_and(allowed: frozenset[str], sentence: str) -> bool:
    return all(
        word.lower() in allowed
        or word[0].isdigit()
        or (any(map(str.isupper, word[:2])) and (len(word) == 1 or word.lower() not in STOP_WORDS))
        for word in re.findall(r"\w+", sentence)
    )
