"""Float and int8 ONNX files on another version of ONNX Runtime, against the PyTorch policy.

pip install --no-deps --target old-runtime onnxruntime==1.20.1 numpy==1.26.4
python benchmarks/export_runtime.py old-runtime [AGENT] [--deals N]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.tensors import load_checkpoint
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.export.checks import checked_agreement
from shuangsheng.export.graphs import onnx_bytes
from shuangsheng.export.positions import EVERY_OPTION, sample_sights
from shuangsheng.export.weights import rounded

IN_THE_OTHER_RUNTIME = """
import sys
sys.path.insert(0, sys.argv[1])
import numpy, onnxruntime
session = onnxruntime.InferenceSession("policy.onnx")
numpy.save("logits.npy", session.run(["logits"], dict(numpy.load("inputs.npz")))[0])
print(onnxruntime.__version__)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runtime", type=Path, help="the folder that the other version is installed in")
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--deals", type=int, default=128)
    args = parser.parse_args()
    if not (args.runtime / "onnxruntime").is_dir():
        parser.error(f"{args.runtime} holds no onnxruntime; install one there as --help shows")
    network = load_checkpoint(checkpoint_path(args.agent)).network
    sights = sample_sights(load_agent(args.agent), EVERY_OPTION, args.deals, seed=1)
    observations, masks = load_agent(args.agent).network.encoding.observe(
        sights[np.flatnonzero(sights["allowed"] & (sights["allowed"] - 1))]
    )
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        np.savez(folder / "inputs.npz", observation=observations, action_mask=masks)
        for kind, expected in (("float", network), ("int8", rounded(network))):
            (folder / "policy.onnx").write_bytes(onnx_bytes(network, {}, kind == "int8"))
            command = [sys.executable, "-c", IN_THE_OTHER_RUNTIME, str(args.runtime.absolute())]
            version = subprocess.check_output(command, cwd=folder, text=True).strip()
            same = checked_agreement(kind, np.load(folder / "logits.npy"), expected.numpy_logits(observations, masks))
            print(f"ONNX Runtime {version}, {kind} weights: the same action in {same:.3%} of {len(masks):,} positions")


if __name__ == "__main__":
    main()
