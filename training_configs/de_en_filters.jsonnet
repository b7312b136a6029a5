// Table 3(a), DE + EN, Filters. Paper: 89.05 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['en'], share=['filters'])
