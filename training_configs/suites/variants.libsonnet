// Table 3(a)'s German, with one thing changed from `table3a`.
local paper = import '../lib/paper.libsonnet';

local both = ['filters', 'decoder'];
local spectral(sources=[], share=[]) =
  paper.experiment('de', sources, share, vectors='spectral', lowercase=true, projector_size=if sources != [] then 200);

{
  title: "German with the paper's own vectors, search and choice of epoch",
  runs: [
    { name: 'de_spectral', published: 87.64, config: spectral() },
    { name: 'de_en_spectral', published: 89.08, config: spectral(['en'], both) },
    { name: 'de_nl_spectral', published: 89.66, config: spectral(['nl'], both) },
    { name: 'de_es_spectral', published: 89.02, config: spectral(['es'], both) },
    { name: 'de', published: 87.64, config: import '../de.jsonnet' },
    { name: 'de_longer', published: 87.64, config: paper.experiment('de', epochs=24) },
    // What `crossling-ner search training_configs/de.jsonnet --trials 20` chose.
    { name: 'de_searched', published: 87.64, config: paper.experiment('de', max_width=7, filters=20, lr=0.005) },
    { name: 'de_nl_both', published: 89.66, config: import '../de_nl_both.jsonnet' },
    { name: 'de_nl_pooled', published: 89.66, config: paper.experiment('de', ['nl'], both, select_on='all') },
  ],
}
