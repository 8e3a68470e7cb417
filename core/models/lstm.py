"""An LSTM whose state runs along the series, and whose every step forecasts all leads at once.

With engineered features a linear skip path, solved exactly, runs beside it, and the LSTM learns what that misses.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from core.models import linear
from core.models.curve import Curve
from core.models.examples import Examples, Weights
from core.models.features import Group
from core.models.network import Adam, Network
from core.settings import Settings

CHUNK, WARM_UP, BATCH = 32, 4, 32
DROPOUT = 0.1
AVERAGING = 0.1
"""How far the averaged weights move toward the latest at each update."""
PATIENT_UPDATES = 12
"""A short series has few updates in an epoch, so it waits more epochs for progress."""
FULL_SAY = 700
"""With fewer horizons than this to learn from, the LSTM's corrections are mostly noise, and count for less."""
PREVIEWS = 4
"""The LSTM reads the skip path's answers at so many leads."""


def train(examples: Examples, settings: Settings, curve: Curve, like: Weights | None) -> Weights:
    random = np.random.default_rng(settings.seed)
    fixed = prepare(examples, settings, curve, like)
    x, skip = inputs(fixed, examples.x, settings)
    network, average = (Network(x.shape[1], skip.shape[1], fixed["say"].item(), settings) for _ in range(2))
    network.randomise(random)
    optimiser = Adam(network, settings)
    y = torch.from_numpy(np.where(examples.training, examples.y / fixed["scale"], 0))
    learned, emphasis = torch.from_numpy(examples.training).float(), torch.from_numpy(examples.emphasis)
    chunks = Chunks(examples.stretch, np.any(examples.training, axis=1), settings)
    judged = np.flatnonzero(examples.validation.any(axis=1))

    def validation_loss() -> float:
        if not len(judged):
            return 0
        rows = slice(max(judged[0] - 2 * CHUNK, 0), judged[-1] + 1)
        found = average.run(x[rows], skip[rows], examples.stretch[rows]) * fixed["scale"]
        return float(np.sqrt(np.square((found - examples.y[rows])[examples.validation[rows]], dtype=float).mean()))

    best = average.flat.clone()
    while not curve.ending:
        total = torch.zeros(y.shape[1])
        for rows, counted in chunks.batches(random):
            hidden = network.lstm(take(x, rows))[0]
            if settings.regularise:
                kept = random.random(hidden.shape[1:], np.float32) > DROPOUT
                hidden = hidden * torch.from_numpy(kept / np.float32(1 - DROPOUT))
            found = network.answer(hidden, take(skip, rows))
            errors = (found.detach() - take(y, rows)).mul_(take(learned, rows)).mul_(counted[..., None])
            optimiser.step(found, errors * (2 / errors.numel() * take(emphasis, rows)[..., None]))
            average.flat.lerp_(network.flat, max(AVERAGING, 2 / (optimiser.steps + 1)) if settings.regularise else 1)
            total += errors.square_().sum(dim=(0, 1))
            if curve.pulse():
                break
        else:
            curve.patience = max(curve.patience, PATIENT_UPDATES * (curve.epoch + 1) // optimiser.steps)
            training_loss = np.sqrt(total.numpy() @ np.square(fixed["scale"], dtype=float) / examples.training.sum())
            if curve.add(float(training_loss), validation_loss()):
                best = average.flat.clone()
    return fixed | {"network": (best if curve.kept == curve.best else average.flat).numpy()}


def predict(weights: Weights, x: np.ndarray, stretch: np.ndarray, settings: Settings) -> np.ndarray:
    read, skip = inputs(weights, x, settings)
    network = Network(read.shape[1], skip.shape[1], weights["say"].item(), settings)
    network.flat.copy_(torch.tensor(weights["network"]))
    return network.run(read, skip, stretch) * weights["scale"]


def take(values: Tensor, rows: Tensor) -> Tensor:
    """Like values[rows], at several times the speed."""
    return values.index_select(0, rows.flatten()).unflatten(0, rows.shape)


def prepare(examples: Examples, settings: Settings, curve: Curve, like: Weights | None) -> Weights:
    """What is settled before the first epoch: the scale of each lead, the skip path, and what the LSTM reads."""
    y, counts = np.where(examples.training, examples.y, 0), examples.training.sum(axis=0)
    scale = np.sqrt(np.einsum("ij,ij->j", y, y, dtype=float) / counts.clip(1))
    scale = np.where((scale > 0) & (settings.features != "raw"), scale, 1).astype(np.float32)
    # Older lags and means reach the LSTM through the skip path. Levels mislead it unless it knows the season.
    unread = [Group.OLDER, Group.MEAN, Group.INPUT_MEAN, Group.CYCLE]
    unread += [Group.LEVEL, Group.INPUT_LEVEL] * (not settings.time_of_year)
    fixed = {"scale": scale, "reads": np.flatnonzero(~np.isin(examples.groups, unread))}
    if settings.features != "engineered":
        return fixed | {"say": np.ones(1)}
    say = np.array([min(counts.max() / max(len(counts), 7) / FULL_SAY, 1) ** 2])
    return fixed | {"say": say} | linear.optimum(examples, settings, curve.pulse, like)


def inputs(weights: Weights, x: np.ndarray, settings: Settings) -> tuple[Tensor, Tensor]:
    """What the LSTM reads at each row, and the skip path's answers."""
    horizon, read = len(weights["scale"]), x[:, weights["reads"]]
    if settings.features != "engineered":
        return torch.from_numpy(np.ascontiguousarray(read)), torch.zeros(len(x), horizon)
    coefficients = (weights["coefficients"].T / weights["scale"]).astype(np.float32)
    skip = x @ coefficients[1:] + coefficients[0]
    previews = 2 * skip[:, np.linspace(0, horizon - 1, min(PREVIEWS, horizon)).astype(int)]
    both = np.concatenate([read, previews], axis=1, out=np.empty((len(x), len(read.T) + len(previews.T)), np.float32))
    return torch.from_numpy(both).clamp_(-4, 4), torch.from_numpy(skip)


class Chunks:
    """The training rows, cut afresh for each epoch into chunks that stay inside a stretch."""

    def __init__(self, stretch: np.ndarray, used: np.ndarray, settings: Settings) -> None:
        self.used, self.whole = used[: np.flatnonzero(used)[-1] + 1], settings.whole_sequence
        self.rows = np.arange(len(self.used))
        self.starts = np.maximum.accumulate(self.rows * (np.diff(stretch[self.rows], prepend=-1) != 0))
        self.ages = self.rows - self.starts

    def batches(self, random: np.random.Generator) -> Iterator[tuple[Tensor, Tensor]]:
        """Rows by step and chunk, and which of them count: those past the warm-up and before the chunk's end."""
        length, warm_up = (self.ages.max() + 1, 0) if self.whole else (CHUNK, WARM_UP)
        offset = 0 if self.whole else random.integers(length)
        firsts = np.flatnonzero((self.ages % length == offset) | (self.ages == 0))
        ends = np.append(firsts[1:], len(self.rows))
        rows = np.maximum(firsts - warm_up, self.starts[firsts])[:, None] + np.arange(warm_up + length)
        counted = (firsts[:, None] <= rows) & (rows < ends[:, None])
        rows = rows.clip(max=self.rows[-1])
        order = random.permutation(np.flatnonzero((counted & self.used[rows]).any(axis=1)))
        # A short series takes smaller batches, so that its epochs too have a few updates.
        count = 1 if self.whole else max(-(-len(order) // BATCH), min(len(order), 4))
        for batch in np.array_split(order, count):
            yield torch.from_numpy(rows[batch].T.copy()), torch.from_numpy(counted[batch].T.copy())
