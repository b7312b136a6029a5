{
  title: 'Table 3(b): German in a bilingual vector space',
  runs: [
    { name: 'de_bilbowa_en', published: 84.86, config: import '../de_bilbowa_en.jsonnet' },
    { name: 'de_en_all', published: 88.18, config: import '../de_en_all.jsonnet' },
    { name: 'de_bilbowa_nl', published: 82.57, config: import '../de_bilbowa_nl.jsonnet' },
    { name: 'de_nl_all', published: 87.78, config: import '../de_nl_all.jsonnet' },
    { name: 'de_nl_joint_vectors', config: import '../de_nl_joint_vectors.jsonnet' },
    { name: 'de_bilbowa_es', published: 77.12, config: import '../de_bilbowa_es.jsonnet' },
    { name: 'de_es_all', published: 85.74, config: import '../de_es_all.jsonnet' },
  ],
}
