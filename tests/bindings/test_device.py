"""Arrays on an OpenCL device."""

import os
import subprocess
import sys

import numpy as np
import pytest
import tfold
import torch
from drawing import TYPES, draw_array

needs_device = pytest.mark.skipif(
    "ocl:0" not in tfold.engines() and not os.environ.get("CI"), reason="no OpenCL device"
)


def upload(x):
    return tfold.asarray(x, engine="ocl")


@needs_device
@pytest.mark.parametrize("shape", [(), (0, 3), (4, 5, 2)])
@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_an_array_comes_back_as_it_went(dtype, shape):
    x = draw_array(np.random.default_rng(1), shape, dtype)
    device = upload(x)
    assert (device.shape, device.dtype, device.engine) == (shape, dtype, "ocl:0")
    assert upload(device) is device
    np.testing.assert_array_equal(tfold.asarray(device), x, strict=True)


@needs_device
def test_results_stay_on_the_device():
    x = torch.arange(24, dtype=torch.bfloat16).reshape(2, 3, 4)
    out = upload(np.zeros((2, 4), np.float32))
    assert tfold.sum(upload(x), 1, out=out) is out
    best = tfold.argmax(out, 1, keepdims=True)
    assert isinstance(best, tfold.DeviceArray)
    assert out.numpy().tolist() == x.float().sum(1).tolist()
    assert np.asarray(best).tolist() == [[3], [3]]
    assert not tfold.all(upload([1, 0]))


@needs_device
def test_scatters_run_on_the_device():
    data, indices, updates = (
        upload(np.ones(3, np.float32)),
        upload([2, 0, 2]),
        np.float32([1, 2, 3]),
    )
    for where in (indices, tfold.prepare_elements(indices, data.shape)):
        tfold.scatter_elements(data, where, upload(updates), reduce="sum", out=data)
    assert data.numpy().tolist() == [5, 1, 9]
    with pytest.raises(IndexError, match="3"):
        tfold.scatter_elements(data, upload([0, 3, 1]), upload(updates), reduce="sum", out=data)


@needs_device
def test_nothing_moves_between_engines_unasked():
    device = upload(np.ones(2))
    with pytest.raises(ValueError, match="indices is on cpu"):
        tfold.scatter_elements(device, [0, 1], device)
    with pytest.raises(ValueError, match="prepared on cpu"):
        tfold.scatter_elements(device, tfold.prepare_elements([0, 1], (2,)), device)
    with pytest.raises(ValueError, match="out is on ocl:0"):
        tfold.sum(np.ones((2, 2)), 0, out=device)


def test_the_package_works_without_an_opencl_loader(tmp_path):
    (tmp_path / "libOpenCL.so.1").write_text("not a library")
    code = "import sys, tfold; print(*tfold.engines(), tfold.sum([1, 2]), 'torch' in sys.modules)"
    environment = {**os.environ, "LD_LIBRARY_PATH": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert output == "cpu 3 False\n"
