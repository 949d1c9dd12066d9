"""Any run of changes leaves what a few plain dictionaries say that it should."""

import json
import shutil

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from explorer import Library
from tests.made_up import checked, counts, found, paper, sql, word

FILES = st.sampled_from(["a.jsonl", "b.jsonl"])
# Those that never change let a small change go to the indexes' tails.
STEADY = dict.fromkeys(range(100, 120), 0)
EDITIONS = st.dictionaries(st.integers(0, 3), st.integers(0, 2), min_size=1, max_size=3)


def edition_of(number, edition):
    abstract = f"Edition {word(9000 + edition)} of survey {number}."
    return paper(number, abstract=abstract, doi=f"10.1000/{number}", year=2000 + edition)


class Changes(RuleBasedStateMachine):
    def __init__(self, start, folder):
        super().__init__()
        shutil.rmtree(folder, ignore_errors=True)
        self.folder, self.library = folder, Library(shutil.copytree(start, folder / "library"))
        self.on_disk, self.stored, self.removed = {}, {}, set()
        self.ever_had = {}  # by source
        self.keys = {}  # by id

    def live(self):
        editions = {}
        for source in reversed(self.stored.values()):
            editions |= source
        return STEADY | {n: edition for n, edition in editions.items() if n not in self.removed}

    def write(self, name, editions):
        self.on_disk[name] = editions
        lines = (json.dumps(edition_of(*item)) for item in editions.items())
        (self.folder / name).write_text("\n".join(lines))

    def choose(self, place):
        numbers = sorted(self.live().keys() - STEADY.keys())
        return numbers[place % len(numbers)]

    @rule(name=FILES, editions=EDITIONS, restore=st.booleans())
    def add(self, name, editions, restore):
        before = self.live()
        self.write(name, editions)
        report = self.library.add(self.folder / name, restore=restore)
        self.stored.setdefault(name, {}).update(editions)
        if restore:
            self.removed -= editions.keys()
        assert sum(counts(report).values()) == len(editions)
        assert report.added == len(self.live().keys() - before.keys())

    @precondition(lambda self: self.stored)
    @rule(name=FILES, editions=EDITIONS, dry_run=st.booleans())
    def sync(self, name, editions, dry_run):
        self.write(name, editions)
        before = self.live()
        report = self.library.sync(dry_run=dry_run, confirm=True)
        if not dry_run:
            self.stored = {name: dict(self.on_disk[name]) for name in self.stored}
            assert report.removed == len(before.keys() - self.live().keys())
            assert report.added == len(self.live().keys() - before.keys())

    @precondition(lambda self: len(self.live()) > len(STEADY))
    @rule(place=st.integers(0, 3))
    def remove(self, place):
        self.removed.add(number := self.choose(place))
        assert self.library.remove(f"p{number}").removed == 1

    @precondition(lambda self: len(self.live()) > len(STEADY))
    @rule(place=st.integers(0, 3))
    def split_and_merge_again(self, place):
        number = self.choose(place)
        if sum(number in source for source in self.stored.values()) > 1:
            [group] = self.library.duplicates(split=f"p{number}").groups
            self.library.duplicates(merge=True, where=[f"id={part.id}" for part in group.papers])

    @precondition(lambda self: self.stored)
    @rule(name=FILES)
    def forget(self, name):
        if self.stored.pop(name, None):
            self.library.remove(source=name)
            forgotten = self.ever_had.pop(name).difference(*self.ever_had.values())
            self.removed -= forgotten
            for number in forgotten:
                self.keys.pop(f"p{number}", None)

    @rule(model=st.sampled_from([None, "fast", "best"]), reembed=st.booleans())
    def rebuild(self, model, reembed):
        self.library.rebuild(model=model, reembed=reembed)

    @invariant()
    def agrees(self):
        for name, editions in self.stored.items():
            self.ever_had.setdefault(name, set()).update(editions)
        records = [edition_of(*item) for item in self.live().items()]
        # This library has stayed open all along, as a server's does.
        listed = {each.id: each.abstract for each in self.library.papers()}
        assert listed == {record["id"]: record["abstract"] for record in records}
        assert len(self.library.vectors()[0]) == len(records)
        newest = sorted(record["id"] for record in records if record["year"] == 2002)
        assert sorted(found(self.library, word(9002), mode="keyword")) == newest
        keys = sql(self.library.path, "SELECT id, paper FROM rows JOIN papers ON number = paper")
        assert all(self.keys.setdefault(name, key) == key for name, key in keys)

    def teardown(self):
        assert len(checked(self.library.path)) == len(self.live())
        assert sql(self.library.path, "PRAGMA foreign_key_check") == []
        self.library.close()


def test_any_run_of_changes(tmp_path, library):
    library.add(edition_of(*item) for item in STEADY.items())
    run_state_machine_as_test(
        lambda: Changes(library.path, tmp_path / "run"),
        settings=settings(max_examples=60, stateful_step_count=15),
    )
