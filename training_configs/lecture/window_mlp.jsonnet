// The lecture's MLP: a window of words, with the centre word's suffix, capitals and gazetteer.
local lecture = import '../lib/lecture.libsonnet';

lecture.network(
  { words: lecture.pretrained(), suffix: lecture.suffix, caps: lecture.caps, lex: lecture.lexicon() },
  lecture.window(size=5, hidden_sizes=[300], centre_only=['suffix', 'caps', 'lex']),
  lecture.softmax,
  dropout=0.2,
  output_dropout=0,
)
