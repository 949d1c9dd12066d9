"""How much one input may ask of the machine. docs/formats.md states the same figures."""

# Room for a physics paper that lists five thousand authors with their addresses.
MAX_RECORD_CHARACTERS = 2_000_000
# For the formats that are parsed whole. JSON Lines, tables, tagged files and XML have no limit.
MAX_DOCUMENT_CHARACTERS = 500_000_000
MAX_SHEET_CELLS = 30_000_000
MAX_NESTING = 64
# Text shrinks 3 to 20 times, and a file made to exhaust memory about 1,000 times.
MAX_EXPANSION = 400
# A small file may be all repetition, and does no harm.
HARMLESS_BYTES = 10_000_000

TOO_LARGE = f"the record has over {MAX_RECORD_CHARACTERS:,} characters; shorten or split it"
TOO_DEEP = f"the record is nested over {MAX_NESTING} levels deep; flatten it"
TOO_COMPRESSED = f"it unpacks to over {MAX_EXPANSION} times its size"


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(HARMLESS_BYTES, packed * MAX_EXPANSION)
