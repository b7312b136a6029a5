// Table 3(b), DE alone on the German side of the DE + NL vectors. Paper: 82.57 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', vectors='bilbowa-de-nl', common_space=true)
