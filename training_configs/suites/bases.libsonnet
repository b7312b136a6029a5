local masakhaner = import '../lib/masakhaner.libsonnet';

// With no dev set, a count of sentences is all that the run has of the language.
local unscored = { dev:: null, scored: false };
local alone(fields) = function(language) masakhaner.fit(200, unscored { sources: {} } + fields(language))(language);
local careful = { base: 'careful' };
local all(language, base) = unscored + masakhaner.text(language) + { base: base };
local everything(base) = function(language) masakhaner.fit(null, all(language, base))(language);
local none(base) = function(language) masakhaner.zeroShot(all(language, base))(language);

{
  title: '`fit` from a base, on MasakhaNER',
  rivals: masakhaner.published,
  runs: masakhaner.row('open_200', '200 sentences, quick', alone(function(_) {}))
        + masakhaner.row('careful_200', '200 sentences, careful', alone(function(_) careful))
        + masakhaner.row('open_text_200', '200 sentences and `--text`, quick', alone(masakhaner.text))
        + masakhaner.row('careful_text_200', '200 sentences and `--text`, careful', alone(function(language) masakhaner.text(language) + careful))
        + masakhaner.row('everything_0', 'no sentences, everything, quick', none('africa'))
        + masakhaner.row('careful_everything_0', 'no sentences, everything, careful', none('careful+africa'))
        + masakhaner.row('everything_all', 'all sentences, everything, quick', everything('africa'))
        + masakhaner.row('careful_everything_all', 'all sentences, everything, careful', everything('careful+africa')),
}
