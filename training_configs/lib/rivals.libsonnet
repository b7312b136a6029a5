// Two systems of the paper's Table 2, with the vectors, passes and selection of our own runs.
local lecture = import 'lecture.libsonnet';

local gru(size) = { type: 'gru', hidden_size: size, bidirectional: true };

{
  // Lample et al. 2016: a character BiLSTM, a word BiLSTM and a CRF.
  lample(language):: lecture.network(
    {
      words: lecture.pretrained([language]),
      characters: { type: 'characters', size: 25, encoder: { type: 'lstm', hidden_size: 25, bidirectional: true } },
    },
    lecture.blstm(hidden_size=100),
    lecture.crf,
    languages=[language],
  ),

  // Yang et al. 2016: GRUs and a CRF. `sources` share only the character level.
  yang(language, sources=[]):: lecture.network(
    { words: lecture.pretrained([language] + sources), characters: { type: 'characters', size: 25, encoder: gru(50) } },
    gru(150),
    lecture.crf,
    languages=[language] + sources,
    sharing={ characters: 'shared', words: 'private', encoder: 'private', decoder: 'private' },
  ),
}
