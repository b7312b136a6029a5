// Figure 4(a), ES + EN, Both.
local paper = import '../lib/paper.libsonnet';

function(percent=10, seed=1) paper.figure4(percent, sources=['en'], share=['filters', 'decoder'], seed=seed)
