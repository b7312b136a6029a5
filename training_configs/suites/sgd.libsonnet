local paper = import '../lib/paper.libsonnet';

{
  title: "German alone under our schedule and the authors'",
  runs: [
    { name: 'de', config: import '../de.jsonnet' },
    { name: 'de_sgd', published: 87.64, config: paper.experiment('de', schedule='sgd', projector_size=150, decoder={ type: 'transition', search: 'greedy' }) },
  ],
}
