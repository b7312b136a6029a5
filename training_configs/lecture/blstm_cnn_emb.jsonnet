// Chiu and Nichols 2016, BLSTM-CNN + emb. Published: 90.91 F1.
local lecture = import '../lib/lecture.libsonnet';

lecture.network({ words: lecture.pretrained(), cnn: lecture.cnn }, lecture.blstm(), lecture.crf)
