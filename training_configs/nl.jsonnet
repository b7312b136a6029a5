// Table 2, Dutch. Paper: 85.20 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='nl')
