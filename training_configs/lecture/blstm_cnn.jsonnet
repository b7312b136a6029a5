// Chiu and Nichols 2016, BLSTM-CNN. Published: 83.38 F1.
local lecture = import '../lib/lecture.libsonnet';

lecture.network({ words: lecture.unpretrained(), cnn: lecture.cnn }, lecture.blstm(), lecture.crf) + lecture.quickWords
