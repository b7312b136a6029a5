// allennlp-models' own tagger on our reader and vector tables. It needs the `baselines` extra.
local parts = import 'parts.libsonnet';

{
  experiment(language, tag_scheme='iob2', width=300, hidden_size=200, max_width=5, filters=30, epochs=10, seed=1)::
    local batches(size) = { batch_sampler: { type: 'bucket', batch_size: size, sorting_keys: ['tokens'] } };

    parts.data([language]) + {
      dataset_reader: {
        type: 'crossling',
        target: language,
        tag_scheme: tag_scheme,
        token_indexers: {
          tokens: { type: 'single_id' },
          characters: { type: 'characters', min_padding_length: max_width },
        },
      },
      datasets_for_vocab_creation: ['train'],
      model: {
        type: 'crf_tagger',
        label_encoding: { iob2: 'BIO', iob1: 'IOB1', bilou: 'BIOUL' }[tag_scheme],
        calculate_span_f1: true,
        dropout: 0.5,
        text_field_embedder: {
          token_embedders: {
            tokens: { type: 'table_embedding', embedding_dim: width, pretrained_file: language + '.imported' },
            characters: {
              type: 'character_encoding',
              embedding: { embedding_dim: 25, vocab_namespace: 'token_characters' },
              encoder: { type: 'cnn', embedding_dim: 25, num_filters: filters, ngram_filter_sizes: std.range(1, max_width) },
            },
          },
        },
        encoder: { type: 'lstm', input_size: width + max_width * filters, hidden_size: hidden_size, bidirectional: true },
      },
      data_loader: batches(32),
      validation_data_loader: batches(64),
      trainer: {
        cuda_device: -1,
        num_epochs: epochs,
        patience: 4,
        validation_metric: '+f1-measure-overall',
        optimizer: { type: 'adam', lr: 0.002 },
        grad_norm: 5,
        run_confidence_checks: false,
        checkpointer: { keep_most_recent_by_count: 1 },
      },
      random_seed: seed,
      numpy_seed: seed,
      pytorch_seed: seed,
    },
}
