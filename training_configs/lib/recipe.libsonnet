// What `crossling-ner fit` trains with no base: every part shared but the word vectors and their projector, and a CRF on top.
// `encoder` names a transformer to fine-tune beside the other embedders.
// The network and its rates are decided here. What depends on the data is `fit`'s to give:
// `repeats`, `epochs`, `tag_scheme`, the first epoch that may be kept, and a file of `splitting` rules for raw text.
// `text` has the table of usage that was made from the target's text.
// `has_ample_data` says that the target has many tagged sentences and a large word table.
local parts = import 'parts.libsonnet';

{
  folderOf(file):: local name = std.reverse(std.split(file, '/'))[0]; file[:std.length(file) - std.length(name)],

  experiment(
    languages,
    train,
    dev=null,
    repeats={},
    epochs=20,
    tag_scheme='iobes',
    tables={},
    subwords=null,
    lists={},
    start=null,
    seed=1,
    cuda_device=-1,
    encoder=null,
    offline=false,
    keep_from_epoch=1,
    splitting=null,
    text={},
    has_ample_data=false,
  )::
    local old = if start == null then {} else start.model.embedders;
    local old_of(type) = [name for name in std.objectFields(old) if old[name].type == type];
    local has_target = !std.isObject(train) || languages[0] in train;
    local has_vectors = tables != {} || [name for name in old_of('word_vectors') if std.prune(old[name].tables) != {}] != [];
    local transformers = if encoder != null then ['transformer'] else old_of('transformer');
    local fine_tunes = transformers != [];
    // On top of word vectors, a larger model that learns more slowly does better.
    local size = if !has_vectors then { hidden: 100, lr: 0.005, word_lr: 0.002 } else { hidden: 150, lr: 0.003, word_lr: 0.0005 };
    local reads_text = text != {};
    // One language's vectors need no map into a common space.
    local projects = tables != {} && std.length(languages) > 1;

    parts.tagger(languages, if start == null then tag_scheme else start.model.tag_scheme, seed)
    + parts.minibatch(epochs, repeats=repeats, batch_size=if fine_tunes then 16 else 32, lr=size.lr, word_lr=size.word_lr)
    + {
      train_data_path: train,
      [if dev != null then 'validation_data_path']: dev,
      model+: {
        embedders: {
          filters: { type: 'character_cnn', max_width: 5, filters: 30, romanise: true },
          ngrams: { type: 'ngrams', size: 64, word_dropout: 0.5 },
          capitals: { type: 'capitalisation', size: 8 },
          // A new language could learn no marker of its own.
          [if has_target then 'language']: { type: 'language', size: 8 },
          [if tables != {} then 'words']: {
            type: 'word_vectors',
            tables: parts.byLanguage(languages, function(language) if language in tables then tables[language]),
            projector_size: if projects then 150,
            word_dropout: 0.5,
          },
          [if subwords != null then 'subwords']: { type: 'subwords', table: subwords, size: 200, pooling: 'max' },
          [if encoder != null then 'transformer']: { type: 'transformer', pretrained: encoder, offline: offline },
          [if lists != {} then 'gazetteer']: { type: 'gazetteer', lists: lists },
          [if reads_text then 'usage']: { type: 'usage', tables: { [languages[0]]: text.usage } },
        },
        encoder: { type: 'bilstm', hidden_size: size.hidden },
        decoder: { type: 'crf' },
        sharing: if projects then { projector: 'private' } else {},
        fold_foreign_types: true,
        dropout: 0.5,
        output_dropout: 0.3,
      },
      trainer+: {
        cuda_device: cuda_device,
        validation_metric: if has_target then '+f1' else '+pooled_f1',
        callbacks: [
          { type: 'archive_parts', [if splitting != null then 'splitting']: splitting },
          { type: 'choose_epoch', earliest: keep_from_epoch },
        ] + if reads_text then [{ type: 'count_usage' }] else [],
      },
    }
    // N-grams then cost time and add nothing, and the word vectors can learn faster.
    + (if !has_ample_data then {} else {
         model+: { embedders+: { ngrams:: null }, caseless_rate: 0.1 },
         trainer+: { optimizer+: { word_lr: 0.002 } },
       })
    // A transformer learns slowly, at a rate that falls to nothing in place of the average.
    + (if !fine_tunes then {} else {
         trainer+: {
           optimizer+: { parameter_groups: [[[@'^embedders\.parts\.%s\.' % name for name in transformers], { lr: 5e-5 }]] },
           learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 10 },
           moving_average:: null,
         },
       })
    // Going on from a trained model, whose own settings then replace those above.
    + if start == null then {} else {
      model: start.model,
      vocabulary: start.vocabulary,
      trainer+: { callbacks: [{ type: 'continue_from', folder: start.folder }] + super.callbacks },
    },
}
