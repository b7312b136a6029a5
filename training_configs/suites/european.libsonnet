// `fit --no-base` on the paper's corpora, with the imported vectors that the paper's configs use here.
local parts = import '../lib/parts.libsonnet';

local run(language, published, sources=[], options={}) = {
  local split(name, of=language) = { path: parts.corpora[of], split: name },
  name: std.join('_', [language] + sources + ['fit']),
  published: published,
  config: {
    fit: {
      language: language,
      base: null,
      target: split('train'),
      dev: split('dev'),
      sources: parts.byLanguage(sources, function(source) split('train', source)),
      vectors: parts.byLanguage([language] + sources, function(name) name + '.imported'),
    } + options,
    test_data_path: split('test'),
  },
};
// Dutch dev gains nothing from the rest of the 12 to 16 epochs that these corpora would get.
local quick = { epochs: 8, changes: '{ model+: { bfloat16: true } }' };

{
  title: '`fit --no-base` on the paper\'s languages',
  runs: [
    run('de', 89.89, ['nl']),
    run('en', 90.94, options=quick),
    run('es', 84.85, options=quick),
    run('nl', 85.20, options=quick),
  ],
}
