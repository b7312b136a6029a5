local masakhaner = import '../lib/masakhaner.libsonnet';

{
  title: 'MasakhaNER with 200 target sentences and 100 of dev',
  runs: masakhaner.row('fit_200', '`fit --no-base`', masakhaner.withoutBase(200))
        + masakhaner.row('paper_200', 'the paper\'s model, tuned', masakhaner.paper(200)),
}
