// Gillick et al. 2016, one model for all languages. Published: 86.50, 82.95 and 82.84 F1 in English,
// Spanish and Dutch, from four layers of 320. This is the size that a CPU trains in minutes.
local parts = import '../lib/parts.libsonnet';

local languages = ['en', 'es', 'nl'];
local split(name, limit={}) = parts.byLanguage(languages, function(language) { path: parts.corpora[language], split: name } + limit);

parts.data(languages) + parts.tagger(languages, 'iob2') + parts.minibatch(epochs=8, batch_size=16) + parts.fallingRate + {
  model+: { type: 'byte_to_span', hidden_size: 256, layers: 1, byte_dropout: 0.05 },
  validation_data_path: split('dev', { count: 400, seed: 1 }),
  test_data_path: split('test'),
  trainer+: { validation_metric: '+pooled_f1' },
}
