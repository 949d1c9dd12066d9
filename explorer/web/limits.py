"""The most that a request may send, or ask for. docs/web.md lists them."""

ADDRESS_BYTES = 65_536
BODY_BYTES = 1_000_000
RESULTS = 1_000
CONDITIONS = 100
EXAMPLES = 20  # papers to steer towards, and as many to steer away from
PAPERS = 2_000  # in an export
REGION = 20_000  # papers; one topic of a large library may have thousands
DRAFT_CHARACTERS = 100_000
