local masakhaner = import '../lib/masakhaner.libsonnet';

{
  title: 'MasakhaNER with all of a language\'s sentences, and with none',
  rivals: masakhaner.published,
  runs: masakhaner.row('fit_0', '`fit`, no target sentences', masakhaner.zeroShot)
        + masakhaner.row('fit_all', '`fit`, all target sentences', masakhaner.fit()),
}
