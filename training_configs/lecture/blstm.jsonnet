// Chiu and Nichols 2016, BLSTM. Published: 76.29 F1.
local lecture = import '../lib/lecture.libsonnet';

lecture.network({ words: lecture.unpretrained() }, lecture.blstm(), lecture.crf) + lecture.quickWords
