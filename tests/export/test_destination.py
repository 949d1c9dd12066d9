import os
import stat
import subprocess
import sys

import pytest

from explorer.errors import ExplorerError
from explorer.export import open_export

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and file modes")


def write(path, text="Zoë\n", format_name="jsonl"):
    with open_export(path, format_name) as stream:
        stream.write(text)


@pytest.mark.parametrize(
    ("format_name", "expected"),
    [("csv", "\ufeffZoë\r\n"), ("ris", "Zoë\r\n"), ("bibtex", "Zoë\n")],
)
def test_each_format_gets_its_mark_and_line_ends(tmp_path, format_name, expected):
    write(tmp_path / "out", format_name=format_name)
    assert (tmp_path / "out").read_bytes() == expected.encode()


def test_an_interrupted_export_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "refs.bib"
    path.write_text("old")

    def interrupted():
        with open_export(path, "bibtex") as stream:
            stream.write("new")
            stream.flush()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ExplorerError, match=r"out\.csv: its folder does not exist"):
        write(tmp_path / "absent" / "out.csv")


@posix_only
def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(ExplorerError, match="it is a folder"):
        write(tmp_path)


@pytest.mark.skipif(os.name == "posix" and os.geteuid() == 0, reason="root may write any file")
def test_a_read_only_file_is_not_replaced(tmp_path):
    path = tmp_path / "refs.bib"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(ExplorerError, match="read-only"):
        write(path)
    assert path.read_text() == "old"


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write(link, "new")
    assert link.is_symlink()
    assert target.read_text() == "new"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@posix_only
def test_what_replaces_a_private_file_is_private_while_it_is_written(tmp_path):
    (tmp_path / "target").touch(mode=0o600)
    with open_export(tmp_path / "target", "jsonl"):
        assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()] == [0o600] * 2


@posix_only
def test_a_pipe_is_written_straight(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe, "through")
        assert reader.read() == b"through"
    assert pipe.is_fifo()


@posix_only
def test_redirected_standard_output_is_added_to(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier ")
    script = (
        "from explorer.export import open_export\n"
        "with open_export('/dev/stdout', 'jsonl') as stream: stream.write('later')"
    )
    with log.open("a") as stdout:
        subprocess.run([sys.executable, "-c", script], stdout=stdout, check=True)
    assert log.read_text() == "earlier later"
