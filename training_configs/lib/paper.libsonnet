// Murthy, Khapra and Bhattacharyya 2016. docs/configs.md explains each argument.
local parts = import 'parts.libsonnet';

{
  experiment(
    target,
    sources=[],
    share=[],
    vectors='imported',
    subwords=null,
    common_space=false,
    lowercase=false,
    schedule='minibatch',
    select_on='all',
    repeats={},
    loss_weights={},
    subsets={},
    decoder={ type: 'transition', search: 'greedy' },
    hidden_size=150,
    projector_size=150,
    max_width=5,
    filters=30,
    epochs=null,
    lr=null,
    seed=1,
  )::
    local languages = [target] + sources;
    local sharing(part) = if std.member(share, part) then 'shared' else 'private';
    local or(value, default) = if value == null then default else value;
    // A small training set gets more epochs, so that a model on its own is a fair baseline.
    local share_of(language) = if language in subsets && 'fraction' in subsets[language] then subsets[language].fraction else 1;
    local tokens = std.foldl(function(sum, language) sum + parts.trainingTokens[language] * share_of(language), languages, 0);
    local passes = or(epochs, std.max(12, std.floor(1800000 / tokens)));
    assert std.setDiff(std.set(share), ['decoder', 'filters', 'projector']) == [] :
           'share takes filters, decoder and projector, not ' + share;

    parts.data(languages, { all: languages, target: [target] }[select_on], subsets)
    // The German corpus does not mark where entities begin.
    + parts.tagger(languages, if std.member(languages, 'de') then 'io' else 'iobes', seed)
    + {
      model+: {
        embedders: {
          filters: { type: 'character_cnn', max_width: max_width, filters: filters },
          words: {
            type: 'word_vectors',
            tables: parts.byLanguage(languages, function(language) if vectors != null then language + '.' + vectors),
            projector_size: if !common_space then projector_size,
            lowercase: lowercase,
            word_dropout: if schedule == 'minibatch' then 0.5 else 0,
          },
          [if subwords != null then 'subwords']: { type: 'subwords', table: subwords },
        },
        encoder: { type: 'bilstm', hidden_size: hidden_size },
        decoder: decoder,
        sharing: {
          filters: sharing('filters'),
          [if !common_space then 'projector']: sharing('projector'),
          encoder: 'shared',
          decoder: sharing('decoder'),
        },
        dropout: 0.5,
        output_dropout: if schedule == 'minibatch' then 0.3 else 0,
        loss_weights: loss_weights,
      },
      trainer+: { validation_metric: '+pooled_f1' },
    }
    + {
      minibatch: parts.minibatch(passes, patience=std.max(4, std.floor(passes / 3)), lr=or(lr, 0.003), repeats=repeats),
      sgd: parts.sgd(or(epochs, 100), or(lr, 0.4), repeats),
    }[schedule],

  // Figure 4: a share of the Spanish training data. One seed's smaller shares lie inside its larger.
  figure4(percent, sources=[], share=[], vectors='imported', common_space=false, seed=1)::
    $.experiment(
      'es', sources, share, vectors, common_space=common_space, seed=seed,
      subsets={ es: { fraction: percent / 100, seed: seed } },
    ),
}
