local lecture = import '../lib/lecture.libsonnet';
local paper = import '../lib/paper.libsonnet';

local rival(name, config, published) = [
  { name: language + '_' + name, published: published[language], config: config(language) }
  for language in ['en', 'es', 'nl']
];

{
  title: 'Table 2: one language alone',
  runs: [
    { name: 'en', published: 90.94, config: import '../en.jsonnet' },
    { name: 'es', published: 84.85, config: import '../es.jsonnet' },
    { name: 'nl', published: 85.20, config: import '../nl.jsonnet' },
  ],
}
