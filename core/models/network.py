"""The LSTM itself, and its optimiser."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from core.settings import Settings

# These networks are so small that threads only wait for each other, and one thread makes results repeat.
torch.set_num_threads(1)

BLOCK = 16_384
GATE_SPEED = 13
"""The gate has to travel from 0 to 1, which is much further than any other weight."""


class Network(nn.Module):
    def __init__(self, features: int, horizon: int, say: float, settings: Settings) -> None:
        super().__init__()
        self.say = say
        self.gate = nn.Parameter(torch.zeros(1))
        self.lstm = nn.LSTM(features, settings.hidden_size, settings.layers)
        self.head = nn.Linear(settings.hidden_size, horizon)
        # With every weight a view of one vector, an update is a few operations and not a few for each weight.
        self.flat = torch.zeros(sum(weight.numel() for weight in self.parameters()))
        nn.utils.vector_to_parameters(self.flat, self.parameters())

    def randomise(self, random: np.random.Generator) -> None:
        """The gate and the head stay at zero, so that the untrained network answers zero."""
        for weight in self.lstm.parameters():
            weight.detach().numpy()[:] = random.uniform(-1, 1, weight.shape) / self.lstm.hidden_size**0.5

    def answer(self, hidden: Tensor, skip: Tensor) -> Tensor:
        # The more say the LSTM has, the sooner the gate must open, or it learns to stand in for the skip path.
        gate = (GATE_SPEED * (1 + self.say) * self.gate).clamp(max=1)
        return torch.addcmul(self.say * self.head(hidden), gate, skip)

    @torch.inference_mode()
    def run(self, x: Tensor, skip: Tensor, stretch: np.ndarray) -> np.ndarray:
        """The answers at every row, in one pass along each stretch."""
        found = torch.empty_like(skip)
        for start, end in pairwise([*np.flatnonzero(np.diff(stretch, prepend=-1)), len(x)]):
            state = None
            for first in range(start, end, BLOCK):
                rows = slice(first, min(first + BLOCK, end))
                hidden, state = self.lstm(x[rows], state)
                found[rows] = self.answer(hidden, skip[rows])
        return found.numpy()


class Adam:
    """AdamW on a network's one vector. torch.optim takes seconds to import, which is longer than most trainings."""

    def __init__(self, network: Network, settings: Settings) -> None:
        self.weights, self.flat, self.rate = list(network.parameters()), network.flat, settings.learning_rate
        self.decay = 1.0 if settings.regularise else 0.0
        self.mean, self.square = torch.zeros(2, len(self.flat))
        self.steps = 0

    def step(self, answers: Tensor, slope: Tensor) -> None:
        """`slope` is that of the loss in each answer, which is cheaper to write down than to have torch derive."""
        # Given as grad_outputs, it would make torch import sympy, which takes longer than the training.
        parts = torch.autograd.grad(answers.flatten() @ slope.flatten(), self.weights)
        gradient = torch.cat([part.flatten() for part in parts])
        self.steps += 1
        self.mean.lerp_(gradient, 1 - 0.9)
        self.square.lerp_(gradient.square(), 1 - 0.999)
        spread = (self.square / (1 - 0.999**self.steps)).sqrt_().add_(1e-8)
        self.flat[1:].mul_(1 - self.rate * self.decay)  # all but the gate
        self.flat.addcdiv_(self.mean, spread, value=-self.rate / (1 - 0.9**self.steps))
