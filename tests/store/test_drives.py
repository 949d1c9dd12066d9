"""Old SQLite, UNC paths and network drives."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest

from explorer import Library
from explorer.store.drives import sqlite_uri
from tests.made_up import checked, paper, papers, sql


@pytest.fixture
def mount(monkeypatch):
    mounts = [SimpleNamespace(mountpoint="/", fstype="ext4", opts="rw")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)  # noqa: A006
    return lambda folder, kind, options="rw": mounts.append(
        SimpleNamespace(mountpoint=str(folder.resolve()), fstype=kind, opts=options)
    )


def journal_of(library):
    return sql(library.path, "PRAGMA journal_mode")[0][0]


@pytest.mark.parametrize(
    ("kind", "options", "journal"),
    [
        ("nfs4", "rw,vers=4.2", "delete"),
        ("fuse.sshfs", "rw", "delete"),
        ("9p", "rw,aname=drvfs;path=C:", "delete"),
        ("NTFS", "rw,remote", "delete"),
        ("btrfs", "rw,subvol=/nfs", "wal"),
    ],
)
def test_the_journal_suits_the_drive(library, mount, tmp_path, kind, options, journal):
    mount(tmp_path, kind, options)
    library.add(paper(0))
    assert journal_of(library) == journal


def test_the_deepest_mount_counts_and_links_are_followed(library, mount, tmp_path):
    (tmp_path / "local").mkdir()
    (tmp_path / "local" / "link").symlink_to(tmp_path)
    mount(tmp_path, "nfs")
    mount(tmp_path / "local", "ext4")
    local, linked = Library(tmp_path / "local" / "a"), Library(tmp_path / "local" / "link" / "b")
    for each in (local, linked):
        each.add(paper(0))
    assert (journal_of(local), journal_of(linked)) == ("wal", "delete")


def test_every_change_works_on_a_network_drive(library, mount, tmp_path, write_jsonl):
    library.add(write_jsonl(papers(12)))
    mount(tmp_path, "cifs")  # as if the folder had been moved there
    write_jsonl(papers(1, 14))
    assert library.sync(dry_run=True).added == library.sync().added == 2
    assert journal_of(library) == "delete"
    assert library.topics().saved
    assert library.topics(limit=2, save=True).saved
    library.remove("p5")
    library.rebuild(model="best")
    assert len(checked(library.path)) == 12
    assert not list(library.path.glob("library.db-*"))


@pytest.mark.parametrize("was_made_there", [True, False])
def test_on_a_network_drive_a_writer_waits_for_a_reader(library, mount, tmp_path, was_made_there):
    if was_made_there:
        mount(tmp_path, "nfs")
    library.add(papers(2))
    mount(tmp_path, "nfs")
    with ExitStack() as reading:
        reading.enter_context(library.stream_papers())
        assert Library(library.path, progress=lambda _: reading.close()).remove("p0").removed == 1


def test_a_unc_path_opens(tmp_path):
    assert sqlite_uri(PureWindowsPath(r"\\nas\my share\a.db")) == "file:////nas/my%20share/a.db"
    assert sqlite_uri(PureWindowsPath(r"C:\papers\a.db")) == "file:///C:/papers/a.db"
    if not tmp_path.drive:  # Unix reads //tmp/folder as /tmp/folder, so SQLite can be asked
        uri = sqlite_uri(PureWindowsPath(f"/{tmp_path}/a.db"))
        with closing(sqlite3.connect(uri, uri=True)) as db:
            db.execute("CREATE TABLE made (here)")
        assert (tmp_path / "a.db").exists()


@pytest.mark.parametrize("command", [["list"], ["add", "-"]])
def test_an_old_sqlite_is_refused(library, cli, monkeypatch, command):
    library.add(paper(0))
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    result = cli(*command, stdin='{"title": "Moss"}')
    assert result.exit_code == 1
    assert "needs 3.26 or later" in result.stderr
