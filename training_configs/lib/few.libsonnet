// Runs of `fit` on few sentences, which have no dev set besides. Paths start at the corpora's folder.
local seed = std.parseInt(std.extVar('seed'));
local drawn(source) = source { count: 200, seed: seed };
local known(name) = { train: drawn({ path: name, split: 'train' }), test: { path: name, split: 'test' } };
local files(train, test) = { train: drawn({ path: train }), test: { path: test } };
// These have no test set, and nothing was chosen on their dev sets.
local openMore(name) = files('open_more/%s/train.txt.gz' % name, 'open_more/%s/dev.txt.gz' % name);
local raw(name) = files('raw_text/%s/train.jsonl' % name, 'raw_text/%s/test.jsonl' % name);
// Each has 100 or 200 training sentences in all.
local crossner(name) = { [split]: { path: 'own_types/eng_crossner_%s/%s.txt.gz' % [name, split] } for split in ['train', 'test'] };

local corpora = {
  es: known('conll2002_es'),
  nl: known('conll2002_nl'),
  de: known('europarl_de'),
  ara: openMore('ara_wojood'),
  heb: openMore('heb_iahltwiki'),
  nep: raw('nep'),
  tha: raw('tha'),
  ai: crossner('ai'),
  music: crossner('music'),
  science: crossner('science'),
};

{
  // A run for each of the `corpora` above that is named, with these `fields` of its job.
  row(names, name, label, fields={}):: [
    {
      name: each + '_' + name,
      language: each,
      curve: label,
      config: {
        fit: { language: each, target: corpora[each].train, scored: false } + fields,
        test_data_path: corpora[each].test,
      },
    }
    for each in names
  ],
}
