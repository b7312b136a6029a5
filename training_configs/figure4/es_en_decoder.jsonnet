// Figure 4(a), ES + EN, Decoder.
local paper = import '../lib/paper.libsonnet';

function(percent=10, seed=1) paper.figure4(percent, sources=['en'], share=['decoder'], seed=seed)
