local masakhaner = import '../lib/masakhaner.libsonnet';

// With no dev set, a count of sentences is all that the run has of the language.
local unscored = { dev:: null, scored: false };
local alone(fields) = function(language) masakhaner.fit(200, unscored { sources: {} } + fields(language))(language);
local everything(count) = function(language) masakhaner.fit(count, unscored + masakhaner.everything(language))(language);
local none(language) = masakhaner.zeroShot(unscored + masakhaner.everything(language))(language);

{
  title: '`fit` from a base, on MasakhaNER',
  rivals: masakhaner.published,
  runs: masakhaner.row('open_200', '200 sentences, no options', alone(function(_) {}))
        + masakhaner.row('open_text_200', '200 sentences, `--text`', alone(masakhaner.text))
        + masakhaner.row('everything_0', 'no sentences, everything', none)
        + masakhaner.row('everything_all', 'all sentences, everything', everything(null))
        + masakhaner.row('careful_200', '200 sentences, `--base careful`', alone(function(_) { base: 'careful' })),
}
