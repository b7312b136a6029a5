// Table 3(b), DE + NL, All. Paper: 87.78 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['nl'], share=['filters', 'decoder'], vectors='bilbowa-de-nl', common_space=true)
