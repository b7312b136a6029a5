// Table 3(a), DE + ES, Both. Paper: 89.02 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['es'], share=['filters', 'decoder'])
