// Murthy, Khapra and Bhattacharyya 2016. docs/configs.md explains each argument.
local parts = import 'parts.libsonnet';

// A small target gets more passes than the `fewest`.
local passesFor(tokens, fewest) = std.max(fewest, std.floor(800000 / tokens));
// A projector starts by changing nothing, and learns slowly. Otherwise it costs a language more
// than a source gives.
local gentleProjector = {
  // A model whose config has a dot in it is not opened, for that could name code to import.
  model+: { initializer: { regexes: [[@'projector\S*weight', 'eye'], [@'projector\S*bias', 'zero']] } },
  trainer+: { optimizer+: { local lr = self.lr, parameter_groups: [[['projector'], { lr: lr / 10 }]] } },
};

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
    select_on='target',
    repeats={},
    loss_weights={},
    subsets={},
    decoder={ type: 'transition', search: 'beam' },
    hidden_size=150,
    projector_size=null,
    max_width=5,
    filters=30,
    epochs=null,
    lr=null,
    seed=1,
    source_passes=2,
  )::
    local languages = [target] + sources;
    local sharing(part) = if std.member(share, part) then 'shared' else 'private';
    local or(value, default) = if value == null then default else value;
    local kinds = if std.isArray(vectors) then vectors else [vectors];
    // Equation 1 has no projector: it is there to join two languages' spaces.
    local projects = !common_space && (sources != [] || projector_size != null);
    // The target gets the same passes with a source as without.
    local fraction = if target in subsets && 'fraction' in subsets[target] then subsets[target].fraction else 1;
    local passes = or(epochs, passesFor(parts.trainingTokens[target] * fraction, 12));
    // A source's passes are spread evenly over the target's.
    local source_share = if source_passes == null then 1 else std.min(1, source_passes / passes);
    local words(kind) = {
      type: 'word_vectors',
      tables: parts.byLanguage(languages, function(language) if kind != null then language + '.' + kind),
      projector_size: if projects then or(projector_size, if kind == null then 100 else 300),
      lowercase: lowercase,
      word_dropout: if schedule == 'minibatch' then 0.5 else 0,
    };
    assert std.setDiff(std.set(share), ['decoder', 'filters', 'projector']) == [] :
           'share takes filters, decoder and projector, not ' + share;

    parts.data(languages, { all: languages, target: [target] }[select_on], subsets)
    // The German corpus does not mark where entities begin.
    + parts.tagger(languages, if std.member(languages, 'de') then 'io' else 'iobes', seed)
    + {
      model+: {
        embedders: {
          filters: { type: 'character_cnn', max_width: max_width, filters: filters },
          words: words(kinds[0]),
          [if subwords != null then 'subwords']: { type: 'subwords', table: subwords },
        } + { ['words_' + kind]: words(kind) for kind in kinds[1:] },
        encoder: { type: 'bilstm', hidden_size: hidden_size },
        decoder: decoder,
        sharing: {
          filters: sharing('filters'),
          [if projects then 'projector']: sharing('projector'),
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
      minibatch: parts.minibatch(passes, lr=or(lr, 0.003), repeats=parts.byLanguage(sources, function(_) source_share) + repeats)
                 + if projects then gentleProjector else {},
      sgd: parts.sgd(or(epochs, 100), or(lr, 0.4), repeats),
    }[schedule],

  // To add to an experiment with no vectors: BilBOWA learns them while the tagger trains.
  jointVectors:: {
    local languages = self.model.languages,
    vocabulary: { type: 'with_plain_text', languages: languages },
    // With no table beneath it, a word's learned part is all that it has.
    model+: { embedders+: { words+: { word_dropout: 0.05 } } },
    trainer+: { callbacks+: [{ type: 'joint_bilbowa' }] },
  },

  // Figure 4: a share of the Spanish training data. One seed's smaller shares lie inside its larger.
  // The network is smaller and the passes fewer than Table 2's, for the figure takes 54 runs.
  figure4(percent, sources=[], share=[], vectors='imported', common_space=false, seed=1)::
    $.experiment(
      'es', sources, share, vectors, common_space=common_space, seed=seed,
      subsets={ es: { fraction: percent / 100, seed: seed } },
      hidden_size=100, max_width=4, filters=20,
      epochs=passesFor(parts.trainingTokens.es * percent / 100, 8),
    ) + { validation_data_path+: { es+: { fraction: 0.4, seed: 1 } } },
}
