from spellchecker import SpellChecker

from explorer.text.english import english_frequency


def test_frequencies_are_those_that_the_package_itself_reads():
    counts = SpellChecker().word_frequency.dictionary
    words = sorted(counts)
    firsts_and_lasts = {word[0]: word for word in words}, {word[0]: word for word in words[::-1]}
    tried = [*words[::97], *(word for ends in firsts_and_lasts for word in ends.values())]

    assert [english_frequency(word) for word in tried] == [counts[word] for word in tried]


def test_what_is_no_english_word():
    assert english_frequency("Tide") == english_frequency("tide") > 0
    assert not any(map(english_frequency, ["", "tokxic", "ide s", '"', "7", "苔藓", "\udcff"]))
