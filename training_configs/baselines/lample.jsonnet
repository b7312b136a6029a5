// Lample et al. 2016: a character BiLSTM, a word BiLSTM and a CRF. Published: 90.94 F1 in English.
local lecture = import '../lib/lecture.libsonnet';

lecture.network(
  {
    words: lecture.pretrained(),
    characters: { type: 'characters', size: 25, encoder: { type: 'lstm', hidden_size: 25, bidirectional: true } },
  },
  lecture.blstm(hidden_size=100),
  lecture.crf,
)
