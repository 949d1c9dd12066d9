"""The contestants of side_by_side.py: their environments, and the commands that drive them."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from contestants import MODEL
from processes import run

PLAIN, ONNX, OURS = "plain", "onnx", "ours"
LABELS = {
    "llm": "llm",
    "txtai": "txtai, hybrid",
    "chroma": "Chroma",
    PLAIN: "Plain design",
    ONNX: "ONNX baseline",
    OURS: "paper-explorer",
}
PAPERS_FILE = "papers.jsonl"  # whole records, less the labels: for us
TEXTS_FILE = "texts.jsonl"  # each paper's id and text: all that the others need
OUR_PROGRAM = Path(sys.executable).with_name("paper-explorer")

_HERE = Path(__file__).absolute().parent
_PACKAGES = ["llm", "llm-sentence-transformers", "txtai", "chromadb", "sentence-transformers"]
_PACKAGES += ["torch", "onnxruntime", "faiss-cpu"]

Command = list[object]


@dataclass(frozen=True)
class Contestant:
    folder: Path
    add: Command
    search: Command  # the query follows
    answer: Command  # the files of questions and of answers follow
    repeats: int  # of a cold query: the shorter it is, the more it takes for a steady median


def lineup(work: Path, corpus: Path) -> dict[str, Contestant]:
    """`corpus` has the input files, and gets a folder for each contestant's index."""

    def scripted(name: str, python: object, module: str, repeats: int) -> Contestant:
        script, folder = [python, _HERE / "contestant.py", module], corpus / name
        add, search, answer = ([*script, verb, folder] for verb in ("add", "search", "answer"))
        return Contestant(folder, [*add, corpus / TEXTS_FILE], search, answer, repeats)

    python = _peer_program(work, "python")
    llm, collection = _peer_program(work, "llm"), ["papers", "-d", corpus / "llm" / "llm.db"]
    texts = [corpus / TEXTS_FILE, "--format", "nl"]
    ours = [OUR_PROGRAM, "--library", corpus / OURS]
    return {
        "llm": replace(
            scripted("llm", python, "contestants.llm", repeats=3),
            add=[llm, "embed-multi", *collection, *texts, "-m", MODEL, "--store"],
            search=[llm, "similar", *collection, "-c"],
        ),
        "txtai": scripted("txtai", python, "contestants.txtai", repeats=3),
        "chroma": scripted("chroma", python, "contestants.chroma", repeats=9),
        PLAIN: scripted(PLAIN, sys.executable, "plain_design", repeats=5),
        ONNX: scripted(ONNX, sys.executable, "contestants.onnx_baseline", repeats=31),
        OURS: replace(
            scripted(OURS, sys.executable, "contestants.paper_explorer", repeats=31),
            add=[*ours, "add", corpus / PAPERS_FILE],
            search=[*ours, "search"],
        ),
    }


def environment(work: Path) -> dict[str, str]:
    """What every contestant runs with. Chroma's own switch is in its module."""
    return {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "ORT_DISABLE_TELEMETRY": "1",
        # pip compiled the peers as it installed them. A checkout is compiled by its first run.
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONUNBUFFERED": "",
        "SIDE_BY_SIDE_MODELS": str(work / "models"),
        "LLM_USER_PATH": str(work / "models" / "llm"),
        "PAPER_EXPLORER_CACHE": str(work / "models" / "paper-explorer"),
    }


def set_up(work: Path) -> dict[str, str]:
    """Installs the peers and fetches the models, where they are missing. Returns the versions."""
    python = _peer_program(work, "python")
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    pip = [python, "-m", "pip"]
    subprocess.run([*pip, "install", "-q", "-r", _HERE / "peer-requirements.txt"], check=True)
    if not (fetched := work / "models" / "fetched").exists():
        online = environment(work) | {"HF_HUB_OFFLINE": "0", "PYTHONPATH": str(_HERE)}
        run(sys.executable, "-m", "contestants.fetch_models", **online)
        fetched.touch()
    installed = json.loads(subprocess.check_output([*pip, "list", "--format", "json"]))
    return {one["name"]: one["version"] for one in installed if one["name"] in _PACKAGES}


def _peer_program(work: Path, name: str) -> Path:
    return work / "peers" / "bin" / name
