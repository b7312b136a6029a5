// Chiu and Nichols 2016, BLSTM-CNN + emb + lex. Published: 91.62 F1.
local lecture = import '../lib/lecture.libsonnet';

lecture.network({ words: lecture.pretrained(), cnn: lecture.cnn, lex: lecture.lexicon() }, lecture.blstm(), lecture.crf)
