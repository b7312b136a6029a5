// Table 3(b), DE alone on the German side of the DE + EN vectors. Paper: 84.86 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', vectors='bilbowa-de-en', common_space=true)
