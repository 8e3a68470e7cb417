"""An LSTM whose state runs along the series, and whose every step forecasts all leads at once."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from core.models.curve import Curve
from core.models.examples import Examples, Weights
from core.settings import Settings

CHUNK, WARM_UP, BATCH = 64, 8, 16
BLOCK = 16_384


class Network(nn.Module):
    def __init__(self, features: int, horizon: int, settings: Settings) -> None:
        super().__init__()
        self.lstm = nn.LSTM(features, settings.hidden_size, settings.layers, batch_first=True)
        self.head = nn.Linear(settings.hidden_size, horizon)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    @torch.inference_mode()
    def run(self, x: np.ndarray, stretch: np.ndarray) -> np.ndarray:
        found = []
        for start, end in pairwise([*np.flatnonzero(np.diff(stretch, prepend=-1)), len(x)]):
            state = None
            for first in range(start, end, BLOCK):
                hidden, state = self.lstm(
                    torch.from_numpy(np.ascontiguousarray(x[first : min(first + BLOCK, end)])), state
                )
                found.append(self.head(hidden).numpy())
        return np.concatenate(found)


def batches(
    stretch: np.ndarray, used: np.ndarray, settings: Settings, random: np.random.Generator
) -> Iterator[tuple[Tensor, Tensor]]:
    """Chunks as rows of positions, with which positions count: those past the warm-up and inside the stretch."""
    rows = np.arange(np.flatnonzero(used)[-1] + 1)
    starts, ends = (np.searchsorted(stretch[rows], stretch[rows], side) for side in ("left", "right"))
    length, warm_up = ((ends - starts).max(), 0) if settings.whole_sequence else (CHUNK, WARM_UP)
    offset = 0 if settings.whole_sequence else random.integers(length)
    firsts = np.flatnonzero(((rows - starts + offset) % length == 0) | (rows == starts))
    lasts = np.append(firsts[1:], len(rows))
    positions = np.maximum(firsts - warm_up, starts[firsts])[:, None] + np.arange(warm_up + length)
    counted = (firsts[:, None] <= positions) & (positions < lasts[:, None])
    positions = positions.clip(max=rows[-1])
    order = random.permutation(np.flatnonzero((counted & used[positions]).any(axis=1)))
    for batch in np.array_split(order, 1 if settings.whole_sequence else -(-len(order) // BATCH)):
        yield torch.from_numpy(positions[batch]), torch.from_numpy(counted[batch])


def train(examples: Examples, settings: Settings, curve: Curve, like: Weights | None) -> Weights:
    random = np.random.default_rng(settings.seed)
    torch.manual_seed(settings.seed)
    network = Network(examples.x.shape[1], examples.y.shape[1], settings)
    average = deepcopy(network) if settings.regularise else network
    optimiser = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=0.01 * settings.regularise, fused=True
    )
    y = np.where(examples.training, examples.y, 0)
    scale = np.sqrt(np.square(y).sum(axis=0) / examples.training.sum(axis=0).clip(1)).astype(np.float32).clip(1e-12)
    if settings.features == "raw":
        scale[:] = 1
    x = np.ascontiguousarray(examples.x)
    xs, ys, masks, scales = map(torch.from_numpy, (x, y / scale, examples.training, scale))
    used, judged = examples.training.any(axis=1), np.flatnonzero(examples.validation.any(axis=1))

    def snapshot() -> Weights:
        return {name: value.numpy().copy() for name, value in average.state_dict().items()} | {"scale": scale}

    def validation_loss() -> float:
        if not len(judged):
            return 0
        rows = slice(max(judged[0] - CHUNK, 0), judged[-1] + 1)
        errors = average.run(x[rows], examples.stretch[rows]) * scale - examples.y[rows]
        return float(np.sqrt(np.square(errors[examples.validation[rows]]).mean()))

    best = snapshot()
    while not curve.ending:
        total = 0.0
        for positions, counted in batches(examples.stretch, used, settings, random):
            mask = masks[positions] & counted[..., None]
            hidden = nn.functional.dropout(network.lstm(xs[positions])[0], 0.1 * settings.regularise)
            squares = ((network.head(hidden) - ys[positions]) * mask).square().sum(dim=(0, 1))
            optimiser.zero_grad()
            (squares.sum() / mask.sum()).backward()
            if settings.regularise:
                nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            if settings.regularise:
                with torch.no_grad():
                    for mean, latest in zip(average.parameters(), network.parameters(), strict=True):
                        mean.lerp_(latest, 0.1)
            total += float(squares.detach() @ scales.square())
            if curve.pulse():
                return best
        if curve.add(float(np.sqrt(total / examples.training.sum())), validation_loss()):
            best = snapshot()
    return best if curve.kept == curve.best else snapshot()


def predict(weights: Weights, x: np.ndarray, stretch: np.ndarray, settings: Settings) -> np.ndarray:
    network = Network(x.shape[1], len(weights["scale"]), settings)
    network.load_state_dict({name: torch.tensor(weights[name]) for name in network.state_dict()})
    return network.run(x, stretch) * weights["scale"]
