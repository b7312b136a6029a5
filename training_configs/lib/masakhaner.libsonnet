// Runs on the five MasakhaNER languages, for the suites that measure `fit`.
local paper = import 'paper.libsonnet';

local languages = ['amh', 'ibo', 'kin', 'swa', 'yor'];
local seed = std.parseInt(std.extVar('seed'));
local split(language, name, count=null) =
  { path: 'masakhaner_' + language, split: name } + if count == null then {} else { count: count, seed: seed };
// Whoever has few sentences to train on has few to choose by.
local dev(language, count) = split(language, 'dev', if count != null then 100);
local sources(language) =
  { en: { path: 'conll2003_en' } } + { [other]: split(other, 'train') for other in languages if other != language };
// What `crossling-ner search` chose for the paper's model, on 200 sentences and 100 of dev.
local tuned = {
  amh: { max_width: 5, filters: 20, lr: 0.005 },
  ibo: { max_width: 5, filters: 20, lr: 0.005 },
  kin: { max_width: 5, filters: 20, lr: 0.02 },
  swa: { max_width: 4, filters: 30, lr: 0.01 },
  yor: { max_width: 5, filters: 20, lr: 0.005 },
};

{
  // A run for each language. `config` takes the language.
  row(name, label, config, x=null):: [
    { name: language + '_' + name, language: language, curve: label, x: x, config: config(language) }
    for language in languages
  ],

  // What `fit` can be given besides the target's sentences.
  text(language):: { text: ['untagged/%s.txt.gz' % language] },

  // With sources, unless `fields` says otherwise.
  fit(count=null, fields={}):: function(language) {
    fit: { language: language, target: split(language, 'train', count), dev: dev(language, count), sources: sources(language) } + fields,
    test_data_path: split(language, 'test'),
  },

  withoutBase(count=null, fields={}):: $.fit(count, { base: null } + fields),

  zeroShot(fields):: function(language) {
    fit: { language: 'und', sources: sources(language) + { en+: { type_map: { MISC: null } } } } + fields,
    test_data_path: split(language, 'test'),
  },

  // The paper's model, which has no word vectors here. With `english`, that shares all but its words.
  paper(count, english=false):: function(language)
    local best = tuned[language];
    local few = count != null;
    paper.experiment(
      language,
      sources=if english then ['en'] else [],
      share=if english then ['filters', 'decoder'] else [],
      vectors=null,
      epochs=if few then 40 else 12,
      hidden_size=100,
      max_width=best.max_width,
      filters=best.filters,
      lr=if few then best.lr else 0.005,
      source_passes=1,
    ) + {
      train_data_path+: { [language]: split(language, 'train', count) },
      validation_data_path: { [language]: dev(language, count) },
      test_data_path: { [language]: split(language, 'test') },
      data_loader+: { batch_sampler+: { batch_size: if few then 8 else 16 } },
    },

  // Adelani et al. 2021, with all the training data.
  published:: {
    'CNN-BiLSTM-CRF, published': { amh: 52.08, ibo: 80.02, kin: 62.97, swa: 78.24, yor: 67.44 },
    'XLM-R base, published': { amh: 70.62, ibo: 84.78, kin: 73.32, swa: 87.37, yor: 78.26 },
    // From the cards of Adelani's models. It is the peer of a row that uses untagged text.
    'XLM-R base adapted on untagged text, published': { amh: 77.97, ibo: 87.74, kin: 77.76, swa: 89.46, yor: 83.66 },
  },
}
