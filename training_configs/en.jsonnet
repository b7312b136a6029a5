// Table 2, English. Paper: 90.94 F1.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='en')
