local paper = import '../lib/paper.libsonnet';

{
  title: 'German alone with each kind of vectors',
  runs: [
    { name: 'de_no_vectors', config: paper.experiment('de', vectors=null) },
    { name: 'de_spectral', config: paper.experiment('de', vectors='spectral', lowercase=true) },
    { name: 'de_bilbowa_en', config: import '../de_bilbowa_en.jsonnet' },
    { name: 'de', config: import '../de.jsonnet' },
    { name: 'de_aligned', config: paper.experiment('de', vectors='aligned-de-en') },
    { name: 'de_subwords', config: paper.experiment('de', vectors=null, subwords='multi.subwords') },
  ],
}
