// Table 3(a), DE alone. Paper: 87.64 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de')
