// Figure 4(b), Spanish alone on the Spanish side of the ES + EN vectors.
local paper = import '../lib/paper.libsonnet';

function(percent=10, seed=1) paper.figure4(percent, vectors='bilbowa-es-en', common_space=true, seed=seed)
