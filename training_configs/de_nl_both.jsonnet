// Table 3(a), DE + NL, Both. Paper: 89.66 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['nl'], share=['filters', 'decoder'])
