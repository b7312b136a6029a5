local masakhaner = import '../lib/masakhaner.libsonnet';

local without(name, what, fields) = masakhaner.row('fit_200_no_' + name, 'without ' + what, masakhaner.withoutBase(200, fields));
local model(changes) = { changes: '{ model+: { %s } }' % changes };
local embedders(changes) = model('embedders+: { %s }' % changes);

{
  title: 'What each ingredient of `fit --no-base` adds to 200 target sentences and 100 of dev',
  runs: masakhaner.row('fit_200', '`fit --no-base`', masakhaner.withoutBase(200))
        + without('sources', 'sources', { sources: {} })
        + without('subwords', 'subword vectors', { subwords: null })
        + without('crf', 'the CRF', model("decoder: { type: 'transition', search: 'greedy' }"))
        + without('spelling', 'romanising and n-grams', embedders('ngrams:: null, filters+: { romanise: false }'))
        + without('markers', 'markers and folding', model('fold_foreign_types: false, embedders+: { capitals:: null, language:: null }'))
        + without('averaging', 'weight averaging', { changes: '{ trainer+: { moving_average:: null } }' })
        // As many tokens in all, from every language in proportion to its size.
        + without('balance', 'repeating the target', {
          changes: '{ local languages = self.model.languages, data_loader+: { batch_sampler+: { repeats: { [name]: 0.11 for name in languages } } } }',
        }),
}
