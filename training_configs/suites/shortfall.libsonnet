// Table 2's English with other vectors, which are what it lacks.
local paper = import '../lib/paper.libsonnet';

{
  title: 'What English lacks',
  runs: [
    { name: 'en', published: 90.94, config: import '../en.jsonnet' },
    // `vectors import glove.6B.50d.txt --language en --kind glove`
    { name: 'en_glove', published: 90.94, config: paper.experiment('en', vectors=['imported', 'glove']) },
  ],
}
