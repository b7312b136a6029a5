// Figure 4(b), ES + EN, All.
local paper = import '../lib/paper.libsonnet';

function(percent=10, seed=1) paper.figure4(percent, sources=['en'], share=['filters', 'decoder'], vectors='bilbowa-es-en', common_space=true, seed=seed)
