"""Gradient handling that spans a model's thinc layers and its torch network."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy
from thinc.api import Model, Optimizer, torch2xp, xp2torch

from .devices import is_on_gpu


def _torch_parameters(model: Model) -> list[Any]:
    networks = [shim._model for node in model.walk() for shim in node.shims]
    return [p for network in networks if network is not None for p in network.parameters()]


def _thinc_gradients(model: Model) -> list[tuple[Model, str]]:
    return [(node, name) for node in model.walk() for name in node.grad_names]


def _torch_gradients(model: Model) -> list[Any]:
    return [torch2xp(p.grad) for p in _torch_parameters(model) if p.grad is not None]


@contextmanager
def discarding_gradients(model: Model) -> Iterator[None]:
    """Backpropagation inside the block leaves the accumulated gradients as they were."""
    kept = {key: key[0].get_grad(key[1]).copy() for key in _thinc_gradients(model)}
    parameters = [(p, p.grad) for p in _torch_parameters(model)]
    for parameter, _ in parameters:
        parameter.grad = None
    yield
    for parameter, gradient in parameters:
        parameter.grad = gradient
    for node, name in _thinc_gradients(model):
        node.set_grad(name, kept.get((node, name), node.get_grad(name) * 0))


def keep_child_gradients(model: Model, probability: float) -> None:
    """Task-free Child-Tuning: keep each of the backbone's gradient entries by chance."""
    for gradient in _torch_gradients(model):
        gradient *= model.ops.xp.random.random(gradient.shape) < probability
        gradient /= probability


def clip_global_norm(model: Model, limit: float) -> None:
    """thinc's own clipping takes each tensor alone."""
    in_thinc = [node.get_grad(name) for node, name in _thinc_gradients(model)]
    if is_on_gpu(model):
        in_torch = [p.grad for p in _torch_parameters(model) if p.grad is not None]
        _clip_together([*in_torch, *map(xp2torch, in_thinc)], limit)
        return
    gradients = _torch_gradients(model) + in_thinc
    scale = limit / numpy.maximum(numpy.sqrt(sum(numpy.vdot(g, g) for g in gradients)), limit)
    for gradient in gradients:
        gradient *= scale


def _clip_together(gradients: list[Any], limit: float) -> None:
    """A few kernels for all the tensors, and the scale stays on the GPU, so nothing waits."""
    import torch

    norm = torch.nn.utils.get_total_norm(gradients)
    torch._foreach_mul_(gradients, limit / norm.clamp(min=limit))


def apply_gradients(model: Model, optimizer: Optimizer, clip: float, head_rate: float) -> None:
    """One optimizer step. The layers outside the backbone learn `head_rate` times faster."""
    if clip:
        clip_global_norm(model, clip)
    if is_on_gpu(model):
        _step_together(model, optimizer)
    else:
        for shim in (shim for node in model.walk() for shim in node.shims):
            shim.finish_update(optimizer)
    for node, name in _thinc_gradients(model):
        weights, _ = optimizer(
            (node.id, name), node.get_param(name), node.get_grad(name), lr_scale=head_rate
        )
        node.set_param(name, weights)


def _step_together(model: Model, optimizer: Optimizer) -> None:
    """Update torch's tensors as one, so that the optimizer starts its kernels only once."""
    import torch

    learning = [p for p in _torch_parameters(model) if p.grad is not None]
    if not learning:
        return
    weights = torch.cat([p.data.flatten() for p in learning])
    gradient = torch.cat([p.grad.flatten() for p in learning])
    arrays: list[Any] = [torch2xp(weights), torch2xp(gradient)]
    updated, _ = optimizer((model.id, "torch"), *arrays)
    parts = xp2torch(updated, device=weights.device).split([p.numel() for p in learning])
    torch._foreach_copy_(
        [p.data for p in learning], [new.view_as(p) for new, p in zip(parts, learning, strict=True)]
    )
    torch._foreach_zero_([p.grad for p in learning])
