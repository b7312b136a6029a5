// What `crossling-ner fit` trains: every part shared but the projector, and a CRF on top.
local parts = import 'parts.libsonnet';

{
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
  )::
    parts.tagger(languages, if start == null then tag_scheme else start.model.tag_scheme, seed)
    + parts.minibatch(epochs, repeats=repeats, word_lr=if tables == {} && subwords == null && start == null then 0.003 else 0.0005)
    + {
      train_data_path: train,
      [if dev != null then 'validation_data_path']: dev,
      model+: {
        embedders: {
          filters: { type: 'character_cnn', max_width: 5, filters: 30 },
          words: {
            type: 'word_vectors',
            tables: parts.byLanguage(languages, function(language) if language in tables then tables[language]),
            projector_size: if tables != {} then 150,
            word_dropout: 0.5,
          },
          [if subwords != null then 'subwords']: { type: 'subwords', table: subwords },
          [if lists != {} then 'gazetteer']: { type: 'gazetteer', lists: lists },
        },
        encoder: { type: 'bilstm', hidden_size: 150 },
        decoder: { type: 'crf' },
        sharing: if tables != {} then { projector: 'private' } else {},
        dropout: 0.5,
        output_dropout: 0.3,
      },
      trainer+: { cuda_device: cuda_device },
    }
    // Going on from a trained model, whose own settings then replace those above.
    + if start == null then {} else {
      model: start.model,
      vocabulary: start.vocabulary,
      trainer+: { callbacks: [{ type: 'continue_from', folder: start.folder }] + super.callbacks },
    },
}
