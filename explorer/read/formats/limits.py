"""How much one file may ask of the machine. The limits of one record are in record.py."""

# For the formats that are parsed whole. JSON Lines, tables, tagged files and XML have no limit.
MAX_DOCUMENT_CHARACTERS = 500_000_000
MAX_SHEET_CELLS = 30_000_000
# Text shrinks 3 to 20 times, and a file made to exhaust memory about 1,000 times.
MAX_EXPANSION = 400
# A small file may be all repetition, and does no harm.
HARMLESS_BYTES = 10_000_000
TOO_COMPRESSED = f"it unpacks to over {MAX_EXPANSION} times its size"


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(HARMLESS_BYTES, packed * MAX_EXPANSION)
