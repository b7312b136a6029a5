// Table 2, Spanish. Paper: 84.85 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='es')
