// One or two changes at a time to Table 2's runs, to find what they lack.
local paper = import '../lib/paper.libsonnet';

{
  title: 'What English and Dutch lack',
  runs: [
    { name: 'en', published: 90.94, config: import '../en.jsonnet' },
    // `vectors import glove.6B.50d.txt --language en --kind glove`
    { name: 'en_glove', published: 90.94, config: paper.experiment('en', vectors=['imported', 'glove']) },
    { name: 'en_crf', config: paper.experiment('en', decoder={ type: 'crf' }) },
    // Vectors as coarse as the Dutch: `vectors import en_core_web_md --language en --kind md`.
    { name: 'en_md_vectors', config: paper.experiment('en', vectors='md') },
    { name: 'nl', published: 85.20, config: import '../nl.jsonnet' },
    { name: 'nl_crf', config: paper.experiment('nl', decoder={ type: 'crf' }) },
    { name: 'nl_subwords', config: paper.experiment('nl', subwords='multi.subwords') },
  ],
}
