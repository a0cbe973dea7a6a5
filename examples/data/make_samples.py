"""Writes the sample .npy files of the README into a folder: make_samples.py FOLDER"""

import sys
from pathlib import Path

import numpy as np

ROWS, VOCABULARY = 64, 32000
NODES, EDGES, FEATURES = 10000, 100000, 32


def samples() -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    return {
        "logits": random.standard_normal((ROWS, VOCABULARY), dtype=np.float32),
        "nodes": np.zeros((NODES, FEATURES), dtype=np.float32),
        "edges": random.integers(NODES, size=(EDGES, 1), dtype=np.int64),
        "messages": random.standard_normal((EDGES, FEATURES), dtype=np.float32),
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in samples().items():
        np.save(folder / f"{name}.npy", array)
