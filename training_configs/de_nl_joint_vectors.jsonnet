// The paper's closing proposal: de_nl_all, with its BilBOWA vectors learned together with the tagger.
local paper = import 'lib/paper.libsonnet';

paper.experiment(target='de', sources=['nl'], share=['filters', 'decoder'], vectors=null, common_space=true, lowercase=true)
+ paper.jointVectors
