// `fit` on the paper's corpora, with the imported vectors that the paper's configs use here.
local parts = import '../lib/parts.libsonnet';

local run(name, language, published, sources=[], options={}) = {
  local split(name, of=language) = { path: parts.corpora[of], split: name },
  name: name,
  published: published,
  config: {
    fit: {
      language: language,
      target: split('train'),
      dev: split('dev'),
      sources: parts.byLanguage(sources, function(source) split('train', source)),
      vectors: parts.byLanguage([language] + sources, function(name) name + '.imported'),
    } + options,
    test_data_path: split('test'),
  },
};
local no_base = { base: null };
// Dutch dev gains nothing from the rest of the 12 to 16 epochs that these corpora would get.
local quick = no_base { epochs: 8 };
local careful = { base: 'careful', vectors: {}, dev:: null, scored: false };

{
  title: '`fit` on the paper\'s languages',
  runs: [
    run('en_fit_ample', 'en', 90.94),
    // `vectors join en.imported en.glove --language en`
    run('en_fit_ample_joined', 'en', 90.94, options={ vectors: { en: 'en.joined' } }),
    run('es_fit_ample', 'es', 84.85),
    run('nl_fit_ample', 'nl', 85.20),
    run('de_nl_fit', 'de', 89.89, ['nl'], no_base),
    run('en_fit', 'en', 90.94, options=quick),
    run('es_fit', 'es', 84.85, options=quick),
    run('nl_fit', 'nl', 85.20, options=quick),
    run('es_fit_careful', 'es', 84.85, options=careful),
    run('nl_fit_careful', 'nl', 85.20, options=careful),
    run('de_fit_careful', 'de', 87.64, options=careful),
  ],
}
