"""Files of pretrained models, from a folder or from the Hugging Face hub."""

import os
from pathlib import Path


def model_file(name: str, file: str, revision: str | None = None) -> Path:
    """The hub's client shows its progress, and keeps what it downloads."""
    if Path(name).is_dir():
        return Path(name, file)
    # Unless this is set before its import, the client also describes the machine that it runs on.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(name, file, revision=revision))
