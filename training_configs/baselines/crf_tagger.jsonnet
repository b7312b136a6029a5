// allennlp-models' crf_tagger on German. It needs the `baselines` extra.
local crf_tagger = import '../lib/crf_tagger.libsonnet';

crf_tagger.experiment('de')
