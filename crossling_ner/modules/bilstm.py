"""A bidirectional LSTM that is quick on a CPU."""

import torch
from allennlp.modules import Seq2SeqEncoder


@Seq2SeqEncoder.register("bilstm")
class BiLstm(Seq2SeqEncoder):
    """
    Equal to AllenNLP's bidirectional "lstm". That one packs its batches, which takes PyTorch off
    its fast CPU kernel; here each direction runs on a batch whose padding comes last.
    """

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
        order = mirrored_positions(mask)
        rightward, _ = self.rightward(inputs)
        leftward, _ = self.leftward(_reorder(inputs, order))
        return torch.cat([rightward, _reorder(leftward, order)], dim=2) * mask.unsqueeze(2)


def mirrored_positions(mask: torch.Tensor) -> torch.Tensor:
    """Positions in the flattened batch that reverse each sentence and leave its padding alone."""
    batch, length = mask.shape
    positions = torch.arange(length, device=mask.device)
    mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
    return (mirrored + length * torch.arange(batch, device=mask.device).unsqueeze(1)).flatten()


def _reorder(states: torch.Tensor, order: torch.Tensor) -> torch.Tensor:
    return states.flatten(0, 1).index_select(0, order).view(states.shape)
