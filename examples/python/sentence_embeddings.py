"""Runs all-MiniLM-L6-v2 in ONNX Runtime with and without tfold, and compares the outputs.

It downloads the model (90 MB), and needs: pip install onnxruntime huggingface_hub "tokenizers>=1"
"""

import collections

import numpy as np
import onnxruntime
import tfold.onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
SENTENCES = ["A cat sleeps on the sofa.", "The kitten is napping.", "Interest rates rose again."]


def open_session(with_tfold: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The optimiser could fuse the ReduceMean nodes into layer normalisations.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    options.log_severity_level = 3  # It warns whenever two providers share a model.
    if with_tfold:
        tfold.onnxruntime.add_provider(options)
    return onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    encodings = tokenizer.encode_batch(SENTENCES)
    feeds = {
        "input_ids": np.array([e.ids for e in encodings], np.int64),
        "attention_mask": np.array([e.attention_mask for e in encodings], np.int64),
        "token_type_ids": np.array([e.type_ids for e in encodings], np.int64),
    }
    session = open_session(with_tfold=True)
    claimed = collections.Counter(
        node.op_type
        for part in session.get_provider_graph_assignment_info()
        if part.ep_name == tfold.onnxruntime.PROVIDER_NAME
        for node in part.get_nodes()
    )
    if not claimed:
        raise SystemExit("tfold was given no nodes")
    tokens = session.run(None, feeds)[0]
    expected = open_session(with_tfold=False).run(None, feeds)[0]
    np.testing.assert_allclose(tokens, expected, rtol=1e-4, atol=1e-4)
    print(f"tfold ran {dict(claimed)}")
    print(f"largest difference from the stock provider: {np.abs(tokens - expected).max():.1e}")

    sums = tfold.sum(tokens * feeds["attention_mask"][..., None], axis=1)
    embeddings = sums / tfold.vector_norm(sums, axis=1, keepdims=True)
    for sentence, similarity in zip(SENTENCES, embeddings @ embeddings[0], strict=True):
        print(f"{similarity:5.2f}  {sentence}")


if __name__ == "__main__":
    main()
