"""`tfold.torch.scatter`: its values, its gradients, and its life under `torch.compile`."""

import numpy as np
import pytest
import torch
from drawing import pick
from tfold.torch import scatter

SPELLINGS = {"sum": "sum", "mul": "prod", "mean": "mean", "min": "amin", "max": "amax"}
WITH_OUT = [reduce for reduce in SPELLINGS if reduce != "mean"]
EXTENT = 5


def draw(seed):
    """`src`, `index` in one of torch_scatter's forms, `dim`, and the index in full."""
    rng = np.random.default_rng(seed)
    shape = [int(n) for n in rng.integers(1, 5, rng.integers(1, 4))]
    dim = int(rng.integers(len(shape)))
    src = torch.from_numpy(rng.standard_normal(shape[::-1]).T)
    along = [n if axis == dim else 1 for axis, n in enumerate(shape)]
    leading = [*shape[: dim + 1], *along[dim + 1 :]]
    given, aligned = pick(rng, [([shape[dim]], along), (shape[: dim + 1], leading), (shape, shape)])
    index = torch.from_numpy(rng.integers(EXTENT - 1, size=given))
    return src, index, dim - pick(rng, [0, len(shape)]), index.reshape(aligned).expand(shape)


def result_like(src, dim, extent):
    shape = list(src.shape)
    shape[dim] = extent
    return torch.randn(shape, dtype=src.dtype, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize("dim_size", [None, EXTENT])
@pytest.mark.parametrize("reduce", SPELLINGS)
def test_agrees_with_scatter_reduce(reduce, dim_size):
    for seed in range(30):
        src, index, dim, full = draw(seed)
        empty = result_like(src, dim, dim_size or int(index.max()) + 1).fill_(reduce == "mul")
        expected = empty.scatter_reduce(dim, full, src, SPELLINGS[reduce], include_self=False)
        torch.testing.assert_close(scatter(src, index, dim, None, dim_size, reduce), expected)


@pytest.mark.parametrize("reduce", WITH_OUT)
def test_out_is_folded_into(reduce):
    for seed in range(30):
        src, index, dim, full = draw(seed)
        out = result_like(src, dim, EXTENT)
        expected = out.scatter_reduce(dim, full, src, SPELLINGS[reduce])
        assert scatter(src, index, dim, out, reduce=reduce) is out
        torch.testing.assert_close(out, expected)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("reduce", SPELLINGS)
def test_gradients(reduce, seed):
    src, index, dim, _ = draw(seed)
    index = (index - EXTENT * (seed % 2)).int()

    def function(src):
        return scatter(src, index, dim, dim_size=EXTENT, reduce=reduce)

    assert torch.autograd.gradcheck(function, src.requires_grad_())
    assert torch.autograd.gradgradcheck(function, src)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("reduce", WITH_OUT)
def test_gradients_through_out(reduce, seed):
    src, index, dim, _ = draw(seed)
    assert torch.autograd.gradcheck(
        lambda src, out: scatter(src, index, dim, out.clone(), reduce=reduce),
        (src.requires_grad_(), result_like(src, dim, EXTENT).requires_grad_()),
    )


def test_a_products_gradient_is_right_at_zeros():
    src = torch.tensor([2.0, 0, 3, 0, 0, 5], dtype=torch.float64, requires_grad=True)
    index = torch.tensor([0, 0, 0, 1, 1, 1])
    assert torch.autograd.gradcheck(lambda src: scatter(src, index, reduce="mul"), src)


def test_the_first_of_tied_maxima_gets_the_gradient():
    src = torch.tensor([1.0, 4, 4], requires_grad=True)
    scatter(src, torch.tensor([0, 0, 0]), reduce="max").backward()
    assert src.grad.tolist() == [0, 1, 0]


@pytest.mark.parametrize("reduce", SPELLINGS)
def test_no_elements(reduce):
    src, index = torch.ones(0, 3, requires_grad=True), torch.ones(0, dtype=torch.int64)
    assert scatter(src, index, 0, reduce=reduce).shape == (0, 3)
    result = scatter(src, index, 0, dim_size=2, reduce=reduce)
    result.sum().backward()
    assert result.tolist() == [[reduce == "mul"] * 3] * 2
    assert src.grad.shape == (0, 3)


def test_an_integer_mean_rounds_down():
    assert scatter(torch.tensor([-1, -2]), torch.tensor([0, 0]), reduce="mean").tolist() == [-2]


def test_mistakes_raise():
    src, index = torch.ones(2), torch.tensor([0, 3])
    with pytest.raises(IndexError, match="3"):
        scatter(src, index, dim_size=2)
    with pytest.raises(IndexError, match="dim 1"):
        scatter(src, index, 1)
    with pytest.raises(ValueError, match="not 'update'"):
        scatter(src, index, reduce="update")
    with pytest.raises(ValueError, match="mean takes no out"):
        scatter(src, index, out=torch.ones(4), reduce="mean")


@pytest.mark.parametrize("reduce", SPELLINGS)
def test_the_operator_keeps_pytorchs_rules(reduce):
    src, index = torch.randn(6, 3, requires_grad=True), torch.tensor([[0], [2], [2], [1], [0], [2]])
    arguments = (src, index, 0, None, 4, reduce, reduce in ("min", "max"))
    assert set(torch.library.opcheck(torch.ops.tfold.scatter, arguments).values()) == {"SUCCESS"}


def every_form(src, index, nodes):
    results = [scatter(src.sin(), index, 0, dim_size=len(nodes), reduce=r) for r in SPELLINGS]
    return [*results, scatter(src, index, 0, nodes * 2), scatter(src, index, 0, reduce="max")]


def test_compiles_into_one_graph_for_all_sizes():
    compiled = torch.compile(every_form, fullgraph=True, dynamic=True)
    generator = torch.Generator().manual_seed(0)
    for stance, (edges, count) in {"default": (9, 4), "fail_on_recompile": (20, 7)}.items():
        src, nodes = (
            torch.randn(n, 3, generator=generator).requires_grad_() for n in (edges, count)
        )
        index = torch.randint(count, (edges,), generator=generator)
        with torch.compiler.set_stance(stance):
            both = [function(src, index, nodes) for function in (compiled, every_form)]
        torch.testing.assert_close(*both)
        losses = [sum(result.square().sum() for result in results) for results in both]
        torch.testing.assert_close(*(torch.autograd.grad(loss, (src, nodes)) for loss in losses))
