local lecture = import '../lib/lecture.libsonnet';

// tools/make_name_lists.py writes them.
local lists = { [type]: 'out/names/%s.txt' % type for type in ['LOC', 'MISC', 'ORG', 'PER'] };
local withLists = (import '../lecture/blstm_cnn_emb_lex.jsonnet') + {
  model+: { embedders+: { lex: lecture.lexicon(lists, training_names=false) } },
};

{
  title: "The lecture's taggers on CoNLL-2003 English",
  runs: [
    { name: 'maxent', published: 84.89, config: import '../lecture/maxent.jsonnet' },
    { name: 'maxent_no_pos', config: import '../lecture/maxent_no_pos.jsonnet' },
    { name: 'window_mlp', config: import '../lecture/window_mlp.jsonnet' },
    { name: 'ffnn_emb_caps_lex', published: 89.67, config: import '../lecture/ffnn_emb_caps_lex.jsonnet' },
    { name: 'blstm', published: 76.29, config: import '../lecture/blstm.jsonnet' },
    { name: 'blstm_cnn', published: 83.38, config: import '../lecture/blstm_cnn.jsonnet' },
    { name: 'blstm_cnn_emb', published: 90.91, config: import '../lecture/blstm_cnn_emb.jsonnet' },
    { name: 'blstm_cnn_emb_lex', published: 91.62, config: import '../lecture/blstm_cnn_emb_lex.jsonnet' },
    { name: 'blstm_cnn_emb_lists', published: 91.62, config: withLists },
  ],
}
