// Table 3(b), DE + EN, All. Paper: 88.18 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['en'], share=['filters', 'decoder'], vectors='bilbowa-de-en', common_space=true)
