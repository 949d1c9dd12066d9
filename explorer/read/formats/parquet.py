"""Parquet, a few rows at a time."""

from collections.abc import Iterator

from explorer.errors import SourceError
from explorer.read.formats.columns import check_columns
from explorer.read.formats.document import Document
from explorer.read.formats.json_dialects import standardise, translate
from explorer.read.record import Entry, Record, plain_record

SIGNATURE = b"PAR1"
_ROWS_A_BATCH = 256


def read(document: Document) -> Iterator[Entry]:
    """A record's line is its row number."""
    import pyarrow
    import pyarrow.parquet

    try:
        # Without a buffer size, each column of a row group is read whole.
        table = pyarrow.parquet.ParquetFile(document.stream, buffer_size=1 << 20, pre_buffer=False)
        batches = table.iter_batches(_ROWS_A_BATCH, use_threads=False)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            if number == 1:
                check_columns(document.name, translate(plain_record(row)), document.columns)
            yield Record(standardise(row, document.columns), number)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise SourceError(
            f"{document.name} is a damaged or incomplete Parquet file ({error}). "
            "Download or write it again."
        ) from None
