"""The share of surplus records that `duplicates` removes, and how many it removes wrongly."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from tasks import Record, command_line, read_lines

from explorer import Library


def found_groups(records: list[Record]) -> Iterator[list[str]]:
    """Each paper's names, once the records have been added and merged."""
    with TemporaryDirectory() as folder, Library(Path(folder)) as library:
        library.add({k: v for k, v in record.items() if k != "cluster"} for record in records)
        library.duplicates(merge=True)
        for paper in library.papers():
            yield [paper.id, *paper.aliases]


def main() -> None:
    data = command_line(__doc__).parse_args().data
    print("| Set | Records | Surplus | Removed rightly | Removed wrongly |\n|---|---|---|---|---|")
    for path in sorted(data.glob("duplicates/*.jsonl.gz")):
        records = read_lines(path)
        cluster_of = {record["id"]: record["cluster"] for record in records}
        rightly = wrongly = 0
        for names in found_groups(records):
            clusters = [cluster_of[name] for name in names]
            rightly += len(clusters) - len(set(clusters))
            wrongly += len(set(clusters)) - 1
        surplus = len(records) - len(set(cluster_of.values()))
        name, share = path.name.partition(".")[0], f"{rightly} ({rightly / surplus:.1%})"
        print(f"| {name} | {len(records):,} | {surplus} | {share} | {wrongly} |")


if __name__ == "__main__":
    main()
