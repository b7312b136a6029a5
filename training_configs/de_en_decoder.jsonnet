// Table 3(a), DE + EN, Decoder. Paper: 89.89 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['en'], share=['decoder'])
