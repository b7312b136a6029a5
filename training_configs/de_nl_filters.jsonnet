// Table 3(a), DE + NL, Filters. Paper: 89.19 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['nl'], share=['filters'])
