// Chiu and Nichols 2016, FFNN + emb + caps + lex. Published: 89.67 F1.
local lecture = import '../lib/lecture.libsonnet';

lecture.network(
  { words: lecture.pretrained(), caps: lecture.caps, lex: lecture.lexicon() },
  lecture.window(activation='tanh'),
  lecture.crf,
  dropout=0.3,
)
