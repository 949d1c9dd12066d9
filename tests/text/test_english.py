import pytest
from spellchecker import SpellChecker

from explorer.text import english
from explorer.text.english import english_frequency


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PAPER_EXPLORER_CACHE", str(tmp_path / "cache"))
    english._word_list.cache_clear()
    return tmp_path / "cache"


def test_frequencies_are_those_that_the_package_itself_reads():
    counts = SpellChecker().word_frequency.dictionary
    tried = [*list(counts)[::997], list(counts)[-1]]

    assert [english_frequency(word) for word in tried] == [counts[word] for word in tried]


def test_what_is_no_english_word():
    assert english_frequency("Tide") == english_frequency("tide") > 0
    assert not any(map(english_frequency, ["", "tokxic", "ide s", '"', "7", "苔藓", "\udcff"]))


def test_the_saved_list_is_used_only_if_it_is_whole(cache, monkeypatch):
    cache.mkdir()
    (cache / "english-words.tsv").write_text("\ntide\t1\n")
    count = english_frequency("tide")
    english._word_list.cache_clear()
    monkeypatch.delattr("spellchecker.SpellChecker")

    assert english_frequency("tide") == count > 1


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.touch()

    assert english_frequency("tide")
