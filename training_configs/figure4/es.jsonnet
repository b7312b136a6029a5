// Figure 4(a), Spanish alone.
local paper = import '../lib/paper.libsonnet';

function(percent=10, seed=1) paper.figure4(percent, seed=seed)
