// Yang et al. 2016: GRUs and a CRF. Spanish with English, sharing only the character level.
local lecture = import '../lib/lecture.libsonnet';

local languages = ['es', 'en'];
local gru(size) = { type: 'gru', hidden_size: size, bidirectional: true };

lecture.network(
  { words: lecture.pretrained(languages), characters: { type: 'characters', size: 25, encoder: gru(50) } },
  gru(150),
  lecture.crf,
  languages=languages,
  sharing={ characters: 'shared', words: 'private', encoder: 'private', decoder: 'private' },
)
