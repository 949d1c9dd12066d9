"""The copyright notice that a publisher appends to an abstract.

An abstract may quote such words or be about them, so a tail goes only if it opens as a notice does
and every sentence of it reads as one: names, numbers and the few words that notices are made of.
"""

import re

from explorer.text.stopwords import STOP_WORDS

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
    """a affiliates al all and as author authors behalf by c co company compilation copyright de
    der division employer et exclusive for für group imprint in its journal licence license licensee
    licensors nature of on or owner part published publisher reserved rights s the their to trading
    under und us""".split()  # noqa: SIM905
)
# Those after it may also give the terms of use.
_OF_TERMS = _OF_HOLDERS | frozenset(
    """about abridged abstract abstracts access accuracy an any applies are article articles at be
    cited commercial copy credited distributed distribution domain download e email feature full
    given government highlighted however individual is licensed mail may material medium no non open
    original p permission permissions permits permitted please print properly protected provided
    public re refer reproduction see should source terms this unrestricted use users version
    warranty which work""".split()  # noqa: SIM905
)
# One of these marks a sentence as part of a notice, where a mere row of names might be anything.
_MARK = re.compile(
    r"(?i)©|copyright|rights|publish|licen[cs]|permi|warranty|abridged|\busers\b|public domain"
    r"|this issue|\b(?:inc|ltd|llc|gmbh|press|elsevier|wiley|springer)\b|(?:19|20)\d\d\b"
)
_ADDRESS = re.compile(r"https?://[^\s)]+|\S+@\S+|\[email \w+\]|\(Source: [\w ]+\)|(?<=mail):")
# Not after "Inc." or an initial.
_SENTENCE_BREAK = re.compile(r"(?:(?<=\w{4})|(?<=\))|(?<=^))\. ?(?=[A-Z(])|\. (?=This |For )")
# A quotation, a question, or a label such as "Keywords:".
_PROSE_PUNCTUATION = re.compile(r"""["“”?!]|[:：](?! ?\d)""")


def without_notice(text: str) -> str:
    start = max(0, len(text) - _LONGEST)
    tail = text[start:]
    if any(hint in tail for hint in _HINTS):
        for opening in _OPENING.finditer(text, start):
            if _ends_as_notice(opening):
                return text[: opening.start()]
    return text


def _ends_as_notice(opening: re.Match[str]) -> bool:
    text = opening.string
    tail, rest = text[opening.start() :], _ADDRESS.sub("", text[opening.end() :])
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
        or (word[0].isupper() and (len(word) == 1 or word.lower() not in STOP_WORDS))
        for word in re.findall(r"\w+", sentence)
    )
