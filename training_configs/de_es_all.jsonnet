// Table 3(b), DE + ES, All. Paper: 85.74 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['es'], share=['filters', 'decoder'], vectors='bilbowa-de-es', common_space=true)
