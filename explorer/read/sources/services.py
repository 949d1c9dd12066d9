"""The services that are asked for papers: their addresses, their pace and their keys."""

import os
from dataclasses import dataclass

from explorer.errors import SourceError


@dataclass(frozen=True)
class Service:
    """A host. Its settings are the environment's PAPER_EXPLORER_<setting>_URL and _KEY."""

    name: str
    setting: str
    default_url: str
    interval: float = 0.0  # the least seconds between two requests
    accept: str = "application/json"
    key_header: tuple[str, str] | None = None  # its name, and its value around the key
    local: bool = False  # on this machine: no proxy, and nothing is gained by asking again

    @property
    def url_setting(self) -> str:
        return f"PAPER_EXPLORER_{self.setting}_URL"

    @property
    def key_setting(self) -> str:
        return f"PAPER_EXPLORER_{self.setting}_KEY"

    @property
    def url(self) -> str:
        return (os.environ.get(self.url_setting, "").strip() or self.default_url).rstrip("/")

    @property
    def key(self) -> str:
        """The user's API key, or an empty string."""
        key = os.environ.get(self.key_setting, "").strip()
        # Checked here because the HTTP library would quote a bad header in its error.
        if not (key.isascii() and key.isprintable()):
            raise SourceError(f"{self.key_setting} holds characters that no key has. Set it again.")
        return key


ARXIV = Service("arXiv", "ARXIV", "https://export.arxiv.org", 3.0, accept="application/atom+xml")
OPENALEX = Service(
    "OpenAlex",
    "OPENALEX",
    "https://api.openalex.org",
    0.1,
    key_header=("Authorization", "Bearer {}"),
)
CROSSREF = Service("Crossref", "CROSSREF", "https://api.crossref.org", 0.2)
SEMANTIC_SCHOLAR = Service(
    "Semantic Scholar",
    "SEMANTIC_SCHOLAR",
    "https://api.semanticscholar.org",
    1.0,
    key_header=("x-api-key", "{}"),
)
ANTHOLOGY = Service(
    "The ACL Anthology",
    "ANTHOLOGY",
    "https://raw.githubusercontent.com/acl-org/acl-anthology/master",
    0.5,
    accept="*/*",
)
ZOTERO = Service("Zotero", "ZOTERO", "http://127.0.0.1:23119", local=True)

# Conferences whose sites run the same software, by the name that users type.
VIRTUAL_SITES = {
    name.lower(): Service(name, name.upper(), f"https://{host}", 0.5)
    for name, host in {
        "AISTATS": "virtual.aistats.org",
        "CVPR": "cvpr.thecvf.com",
        "ICLR": "iclr.cc",
        "ICML": "icml.cc",
        "MLSys": "mlsys.org",
        "NeurIPS": "neurips.cc",
    }.items()
}
