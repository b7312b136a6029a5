{
  title: 'Table 2: one language alone',
  runs: [
    { name: 'en', published: 90.94, config: import '../en.jsonnet' },
    { name: 'es', published: 84.85, config: import '../es.jsonnet' },
    { name: 'nl', published: 85.20, config: import '../nl.jsonnet' },
  ],
}
