// Table 3(a), DE + EN, Both. Paper: 89.08 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['en'], share=['filters', 'decoder'])
