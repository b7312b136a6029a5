"""A bidirectional LSTM that is quick on a CPU."""

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.modules import Seq2SeqEncoder

from crossling_ner.modules.recurrence import recur
from crossling_ner.runtime.packing import Packing


@Seq2SeqEncoder.register("bilstm")
class BiLstm(Seq2SeqEncoder):
    """Equal to AllenNLP's bidirectional "lstm", and able to read each distinct word only once."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.rightward = torch.nn.LSTM(input_size, hidden_size, batch_first=True)
        self.leftward = torch.nn.LSTM(input_size, hidden_size, batch_first=True)

    def get_input_dim(self) -> int:
        return self.rightward.input_size

    def get_output_dim(self) -> int:
        return 2 * self.rightward.hidden_size

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        ids = torch.arange(mask.numel(), device=mask.device).view(mask.shape)
        return self.encode_rows(inputs.flatten(0, 1), ids, mask)

    def encode_rows(
        self, rows: torch.Tensor, ids: torch.Tensor, mask: torch.Tensor
    ) -> torch.Tensor:
        """The encoding of `rows[ids]`. shape: (batch, length, size)"""
        packing = Packing(mask.sum(1).tolist())
        # Where each token lies in the flattened batch. shape: (direction, tokens)
        order = torch.from_numpy(np.stack([packing.rightward, packing.leftward])).to(mask.device)
        positions = mask.flatten().nonzero().flatten()[order]
        directions = torch.arange(2, device=mask.device).unsqueeze(1)
        # The table of input gates and the output both have a row for each direction.
        entries, places = 2 * ids.flatten()[positions] + directions, 2 * positions + directions
        size, length = self.rightward.hidden_size, 2 * mask.numel()
        input_weight, bias, weight = self.stacked_weights()
        table = F.linear(rows, input_weight, bias).view(-1, 4 * size)
        running = [step.stop - step.start for step in packing.steps]
        states = recur(F.embedding(entries, table), weight, running).flatten(0, 1)
        padded = states.new_zeros(length, size).index_copy_(0, places.flatten(), states)
        return padded.view(*mask.shape, -1)

    def stacked_weights(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Both directions' input weights and bias, for `linear`, and their weights for `recur`."""
        size = self.rightward.hidden_size
        doubling = next(self.parameters()).new_tensor([1, 1, 2, 1]).repeat_interleave(size)
        input_weight, bias, weight = self._both_directions()
        return (
            input_weight.mul_(doubling.unsqueeze(1)).flatten(0, 1),
            (bias * doubling).flatten(),
            weight.mul_(doubling.unsqueeze(1)).transpose(1, 2),
        )

    def _both_directions(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Copies of the input weights, the bias and the recurrent weights, direction first."""

        def both(name: str) -> torch.Tensor:
            return torch.stack([getattr(lstm, name) for lstm in (self.rightward, self.leftward)])

        return both("weight_ih_l0"), both("bias_ih_l0") + both("bias_hh_l0"), both("weight_hh_l0")
