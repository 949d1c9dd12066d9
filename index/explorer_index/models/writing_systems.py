"""Which scripts a text is written in, and which a model can read."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

# An English model's vocabulary holds a few hundred stray letters of other scripts; a model that
# was trained on a script has thousands of its words.
_MIN_VOCABULARY = 1500
_ONE_SCRIPT = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "FULLWIDTH": "LATIN", "MATHEMATICAL": "LATIN"}


def main_script(text: str) -> str:
    """The script that most of a text is in, as Unicode names it: "LATIN", "CJK", "CYRILLIC"."""
    if text.isascii():
        return "LATIN"
    weights: Counter[str] = Counter()
    for letter, count in Counter(filter(str.isalpha, text)).items():
        name = unicodedata.name(letter, "LATIN").replace("-", " ").split()[0]
        script = _ONE_SCRIPT.get(name, name)
        # One ideograph says about as much as three letters.
        weights[script] += count * (3 if script == "CJK" else 1)
    if weights["GREEK"] <= 2 and weights["LATIN"]:
        del weights["GREEK"]  # a symbol, as in "μP"
    return weights.most_common(1)[0][0] if weights else "LATIN"


def readable_scripts(vocabulary: Iterable[str]) -> list[str]:
    """The scripts that a model with these tokens was trained on."""
    counts = Counter(map(main_script, vocabulary))
    return sorted({"LATIN"} | {name for name, count in counts.items() if count >= _MIN_VOCABULARY})
