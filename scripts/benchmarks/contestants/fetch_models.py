"""Downloads the model in both of its forms, so that all that is timed can run offline."""

import shutil
from pathlib import Path

import onnxruntime
from huggingface_hub import snapshot_download

from contestants import MODEL, onnx_folder

_ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"


def main() -> None:
    snapshot_download(
        MODEL,
        allow_patterns=["*.json", "*.safetensors", "*.txt", "README.md"],
        ignore_patterns=["onnx/*", "openvino/*"],
    )
    fetched = snapshot_download(_ONNX_MODEL, allow_patterns=["*.json", "*.txt", "onnx/model.onnx"])
    folder = onnx_folder()
    folder.mkdir(parents=True, exist_ok=True)
    for path in Path(fetched).rglob("*.*"):
        shutil.copyfile(path, folder / path.name)

    # For the ONNX baseline: a graph optimised ahead, whose weights can be mapped, loads in a
    # quarter of the time.
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(folder / "optimised.onnx")
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", "optimised.weights"
    )
    onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])


if __name__ == "__main__":
    main()
