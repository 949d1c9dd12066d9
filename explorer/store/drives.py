"""What SQLite must know of the place where a library lies."""

import re
from pathlib import Path, PurePath

# "drvfs" is a Windows drive as WSL sees it, and "remote" is what Windows calls a mapped drive.
_SHARED = frozenset(
    """afpfs afs beegfs ceph cifs davfs drvfs glusterfs gpfs lustre nfs nfs4 panfs rclone remote
    smb3 smbfs sshfs vboxsf webdav wekafs""".split()  # noqa: SIM905
)


def sqlite_uri(path: PurePath) -> str:
    r"""SQLite takes no host, so that of \\server\share goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def is_on_a_network(folder: Path) -> bool:
    import psutil

    place = folder.resolve()
    if place.drive.startswith("\\\\"):
        return True
    mounts = [m for m in psutil.disk_partitions(all=True) if place.is_relative_to(m.mountpoint)]
    # The deepest counts, and of those in one place the last.
    return any(
        _SHARED.intersection(re.split("[.,;= ]", f"{mount.fstype} {mount.opts}"))
        for mount in sorted(mounts, key=lambda mount: len(mount.mountpoint))[-1:]
    )
