// Table 3(a), DE + ES, Decoder. Paper: 89.16 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['es'], share=['decoder'])
