"""Any run of changes leaves what a plain dictionary says that it should."""

import json
import shutil

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from explorer import Library
from tests.made_up import checked, counts, found, paper, word

FILES = st.sampled_from(["a.jsonl", "b.jsonl"])
# The thirty that never change let a small change go to the indexes' tails.
STEADY = dict.fromkeys(range(100, 130), 0)
EDITIONS = st.dictionaries(st.integers(0, 5), st.integers(0, 2), min_size=1, max_size=4)


def edition_of(number, edition):
    abstract = f"Edition {word(9000 + edition)} of survey {number}."
    return paper(number, abstract=abstract, doi=f"10.1000/{number}", year=2000 + edition)


class Changes(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        self.folder, self.library = folder, Library(folder / "library")
        self.library.add(edition_of(*item) for item in STEADY.items())
        self.on_disk, self.stored, self.removed = {}, {}, set()

    def live(self):
        editions = {}
        for source in reversed(self.stored.values()):
            editions |= source
        self.removed &= editions.keys()
        return STEADY | {n: edition for n, edition in editions.items() if n not in self.removed}

    def write(self, name, editions):
        self.on_disk[name] = editions
        lines = (json.dumps(edition_of(*item)) for item in editions.items())
        (self.folder / name).write_text("\n".join(lines))

    @rule(name=FILES, editions=EDITIONS, restore=st.booleans())
    def add(self, name, editions, restore):
        self.write(name, editions)
        report = self.library.add(self.folder / name, restore=restore)
        assert sum(counts(report).values()) == len(editions)
        self.stored.setdefault(name, {}).update(editions)
        if restore:
            self.removed -= editions.keys()

    @rule(name=FILES, editions=EDITIONS, dry_run=st.booleans())
    def sync(self, name, editions, dry_run):
        self.write(name, editions)
        before = self.live()
        report = self.library.sync(dry_run=dry_run, confirm=True)
        if not dry_run:
            self.stored = {name: dict(self.on_disk[name]) for name in self.stored}
            assert report.removed == len(before.keys() - self.live().keys())

    @rule(place=st.integers(0, 5))
    def remove(self, place):
        if numbers := sorted(self.live().keys() - STEADY.keys()):
            self.removed.add(number := numbers[place % len(numbers)])
            assert self.library.remove(f"p{number}").removed == 1

    @rule(name=FILES)
    def forget(self, name):
        if self.stored.pop(name, None):
            self.library.remove(source=name)

    @rule(model=st.sampled_from([None, "fast", "best"]), reembed=st.booleans())
    def rebuild(self, model, reembed):
        self.library.rebuild(model=model, reembed=reembed)

    @invariant()
    def agrees(self):
        records = [edition_of(*item) for item in self.live().items()]
        assert checked(self.library.path) == {r["id"]: (r["title"], r["abstract"]) for r in records}
        # This library has stayed open all along, as a server's does.
        assert len(self.library.vectors()[0]) == len(records)
        newest = sorted(record["id"] for record in records if record["year"] == 2002)
        assert sorted(found(self.library, word(9002), mode="keyword")) == newest
        assert sorted(found(self.library, "beetles", where="year=2002")) == newest


def test_any_run_of_changes(tmp_path, model):
    run_state_machine_as_test(
        lambda: Changes(tmp_path / "run"), settings=settings(max_examples=4, stateful_step_count=25)
    )
