// Table 3(a), DE + ES, Filters. Paper: 89.61 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['es'], share=['filters'])
