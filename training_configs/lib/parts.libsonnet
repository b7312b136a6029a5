// What every config is built from.
{
  // The known corpus of each language; `crossling-ner data` lists them.
  corpora: { de: 'europarl_de', en: 'conll2003_en', es: 'conll2002_es', nl: 'conll2002_nl' },
  trainingTokens: { de: 74907, en: 203621, es: 264715, nl: 202644 },

  byLanguage(languages, value):: { [language]: value(language) for language in languages },

  // `subsets` limits a language's training data, as in { es: { fraction: 0.3, seed: 1 } }.
  data(languages, dev_languages=languages, subsets={}):: {
    local split(name) = function(language) { path: $.corpora[language], split: name },
    train_data_path: $.byLanguage(
      languages,
      function(language) split('train')(language) + (if language in subsets then subsets[language] else {})
    ),
    validation_data_path: $.byLanguage(dev_languages, split('dev')),
    test_data_path: $.byLanguage(languages[:1], split('test')),
    evaluate_on_test: true,
  },

  // The model and the reader must agree on these, so they are set together.
  tagger(languages, tag_scheme, seed=1):: {
    // Under `distributed`, the sampler divides the training batches and every worker scores all of dev.
    dataset_reader: { type: 'crossling', target: languages[0], tag_scheme: tag_scheme, manual_distributed_sharding: true },
    datasets_for_vocab_creation: ['train'],
    model: { type: 'crossling_tagger', languages: languages, tag_scheme: tag_scheme },
    validation_data_loader: { batch_sampler: { type: 'languages', batch_size: 64, padding_noise: 0, shard: false } },
    trainer: {
      cuda_device: -1,
      validation_metric: '+f1',
      run_confidence_checks: false,
      checkpointer: { keep_most_recent_by_count: 1 },
      callbacks: [{ type: 'archive_parts' }],
    },
    include_in_archive: ['crossling_ner.json', 'weights.safetensors', 'tables'],
    random_seed: seed,
    numpy_seed: seed,
    pytorch_seed: seed,
  },

  // Minibatches and Adam, with an average of the weights for validation: minutes on a laptop.
  // Words learn slowly, or the model would know its training names by heart and ignore context.
  minibatch(epochs, patience=null, batch_size=32, lr=0.003, repeats={}, word_lr=lr / 6):: {
    data_loader: { batch_sampler: { type: 'languages', batch_size: batch_size, repeats: repeats } },
    trainer+: {
      num_epochs: epochs,
      patience: patience,
      optimizer: { type: 'lazy_adam', lr: lr, word_lr: word_lr, max_norm: 5 },
      moving_average: { type: 'dense_exponential' },
    },
  },

  // To add to `minibatch`: the rate falls evenly to nothing.
  fallingRate:: { trainer+: { learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 20 } } },

  // The authors' schedule: a sentence a step, going back an epoch whenever the dev loss rises.
  sgd(epochs=100, lr=0.4, repeats={}):: {
    data_loader: { batch_sampler: { type: 'languages', batch_size: 1, repeats: repeats } },
    model+: { loss_per: 'token' },
    trainer+: {
      num_epochs: epochs,
      optimizer: { type: 'clamped_sgd', lr: lr, clamp: 5 },
      callbacks+: [{ type: 'backtrack', factor: 0.7, min_lr: 0.002 }],
    },
  },
}
