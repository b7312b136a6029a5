// The taggers of Clark's lecture. docs/configs.md explains each argument.
local parts = import 'parts.libsonnet';

{
  // Curran and Clark 2003.
  maxent(language='en', pos=true, lists={}, training_names=true, search='viterbi', sigma=1.4)::
    parts.data([language]) + parts.tagger([language], 'iob2') + {
      model+: { type: 'maxent_tagger', pos: pos, lists: lists, training_names: training_names, search: search },
      // The memory tag needs each document in order.
      data_loader: { batch_size: 64, shuffle: false },
      validation_data_loader: self.data_loader,
      trainer: { type: 'lbfgs', sigma: sigma },
    },

  // Any neural tagger on the known corpora. The first language is the target.
  network(embedders, encoder, decoder, languages=['en'], sharing={}, dropout=0.5, output_dropout=0.3, epochs=12, seed=1)::
    parts.data(languages, languages[:1])
    + parts.tagger(languages, if std.member(languages, 'de') then 'io' else 'iobes', seed)
    + parts.minibatch(epochs, patience=4)
    + {
      model+: {
        embedders: embedders,
        encoder: encoder,
        decoder: decoder,
        sharing: sharing,
        dropout: dropout,
        output_dropout: output_dropout,
      },
    },

  pretrained(languages=['en'], kind='imported', projector_size=null):: {
    type: 'word_vectors',
    tables: parts.byLanguage(languages, function(language) language + '.' + kind),
    projector_size: projector_size,
    word_dropout: 0.5,
  },

  // Chiu and Nichols' words without "emb": learned from nothing, with no case and no digits.
  unpretrained(languages=['en']):: {
    type: 'word_vectors',
    tables: parts.byLanguage(languages, function(language) null),
    width: 50,
    lowercase: true,
    digits_as_zero: true,
    word_dropout: 0.1,
  },
  // Such words have everything to learn, so they learn at the full rate.
  quickWords:: { trainer+: { optimizer+: { word_lr: self.lr } } },

  caps:: { type: 'capitalisation', size: 5 },
  suffix:: { type: 'suffix', length: 3, size: 20 },
  lexicon(lists={}, training_names=true):: { type: 'gazetteer', lists: lists, training_names: training_names },
  cnn:: {
    type: 'characters',
    size: 25,
    kinds: true,
    encoder: { type: 'cnn', num_filters: 53, ngram_filter_sizes: [3], conv_layer_activation: 'tanh' },
  },

  window(size=5, hidden_sizes=[300], activation='sigmoid', centre_only=[]):: {
    type: 'window',
    size: size,
    hidden_sizes: hidden_sizes,
    activation: activation,
    centre_only: centre_only,
  },
  blstm(hidden_size=275):: { type: 'bilstm', hidden_size: hidden_size },

  softmax:: { type: 'transition', previous_tag: false },
  crf:: { type: 'crf' },
}
