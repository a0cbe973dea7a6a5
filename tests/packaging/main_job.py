"""What an installed package must do: main_job.py with-provider|without-provider"""

import importlib.metadata
import importlib.resources
import sys

import numpy as np
import tfold

x = np.arange(1, 7, dtype=np.float32).reshape(2, 3)
assert tfold.sum(x, axis=1).tolist() == [6, 15]
assert tfold.scatter_elements(x, [[1], [1]], x, reduce="sum").tolist() == [[1, 2, 3], [9, 12, 15]]
assert tfold.__version__ == importlib.metadata.version("tfold")
assert importlib.resources.files("tfold").joinpath("py.typed").is_file()

if sys.argv[1] == "with-provider":
    import onnx.parser
    import onnxruntime

    model = onnx.parser.parse_model(
        """<ir_version: 10, opset_import: ["": 11]>
        g (float[N,M] x) => (float[N] y) { y = ReduceSum<axes = [1], keepdims = 0>(x) }"""
    )
    onnxruntime.register_execution_provider_library("tfold", tfold.onnxruntime.library_path())
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    tfold.onnxruntime.add_provider(options)
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    assert session.run(None, {"x": x})[0].tolist() == [6, 15]
else:
    np.testing.assert_raises_regex(FileNotFoundError, "headers", tfold.onnxruntime.library_path)
print("tfold", tfold.__version__, "works", sys.argv[1])
