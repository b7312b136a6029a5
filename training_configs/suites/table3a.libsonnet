local paper = import '../lib/paper.libsonnet';

{
  title: 'Table 3(a): German with a source language',
  runs: [
    { name: 'de', published: 87.64, config: import '../de.jsonnet' },
    // German alone, with the projector that every joint run has.
    { name: 'de_projector', config: paper.experiment('de', projector_size=300) },
    { name: 'de_en_filters', published: 89.05, config: import '../de_en_filters.jsonnet' },
    { name: 'de_en_decoder', published: 89.89, config: import '../de_en_decoder.jsonnet' },
    { name: 'de_en_both', published: 89.08, config: import '../de_en_both.jsonnet' },
    { name: 'de_nl_filters', published: 89.19, config: import '../de_nl_filters.jsonnet' },
    { name: 'de_nl_decoder', published: 88.48, config: import '../de_nl_decoder.jsonnet' },
    { name: 'de_nl_both', published: 89.66, config: import '../de_nl_both.jsonnet' },
    { name: 'de_es_filters', published: 89.61, config: import '../de_es_filters.jsonnet' },
    { name: 'de_es_decoder', published: 89.16, config: import '../de_es_decoder.jsonnet' },
    { name: 'de_es_both', published: 89.02, config: import '../de_es_both.jsonnet' },
  ],
}
