"""Writes a checkpoint. Unlike reading one, this needs torch, since NumPy lacks some of its types."""

from pathlib import Path

import safetensors.torch

from ...errors import InputError
from ...files import write_whole
from .file import MAX_BYTES, Checkpoint
from .tensors import as_tensors


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    blobs, metadata = checkpoint.contents()
    if len(content := safetensors.torch.save(as_tensors(blobs), metadata)) > MAX_BYTES:
        raise InputError(f"{path} would pass the limit of 1 GB for a checkpoint; use a smaller network or pool")
    write_whole(path, content)
