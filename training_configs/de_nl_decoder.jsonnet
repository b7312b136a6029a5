// Table 3(a), DE + NL, Decoder. Paper: 88.48 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['nl'], share=['decoder'])
