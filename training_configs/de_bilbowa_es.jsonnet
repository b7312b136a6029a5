// Table 3(b), DE alone on the German side of the DE + ES vectors. Paper: 77.12 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', vectors='bilbowa-de-es', common_space=true)
