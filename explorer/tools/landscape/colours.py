"""The topics' colours, shared by the pictures and the web page."""

# After ten plain hues, each is the farthest in Oklab from all before it, among the colours of
# middling lightness, which stand out from both white and near-black.
_COLOURS = """
    #2d7de1 #e6730a #1ea05a #dc3c4b #9669e1 #0fa5af #e15faf #b9a01e #965f3c #5f6e96
    #b4aae1 #a53c8c #ff919b #197350 #5ac841 #aa8291 #f587ff #41aaff #96b9a0 #878200
    #5f50d7 #5f8773 #fa9b00 #7d8ccd #00c396 #b987ff #ff5f6e #cd9b7d #008200 #b93700
    #50bed7 #9141c3 #af7d4b #82a069 #9669a5 #69690f #dc8cc8 #be4bbe #b45a73 #0069b4
""".split()  # noqa: SIM905


def colour_of(topic_id: int) -> str:
    """A colour as "#rrggbb". They repeat after 40 topics."""
    return _COLOURS[(topic_id - 1) % len(_COLOURS)]
