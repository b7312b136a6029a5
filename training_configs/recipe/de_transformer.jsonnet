// `fit --encoder` as a config: German, with XLM-R base fine-tuned under the BiLSTM and the CRF.
local recipe = import '../lib/recipe.libsonnet';

recipe.experiment(
  ['de'],
  train={ de: { path: 'europarl_de', split: 'train' } },
  dev={ de: { path: 'europarl_de', split: 'dev' } },
  encoder='FacebookAI/xlm-roberta-base',
  epochs=6,
  tag_scheme='io',
)
