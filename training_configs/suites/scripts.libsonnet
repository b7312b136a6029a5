local few = import '../lib/few.libsonnet';

local languages = ['es', 'nl', 'de', 'ara', 'heb', 'nep', 'tha'];

{
  title: '`fit` on 200 sentences of other languages and scripts',
  runs: few.row(languages, 'open_200', 'quick') + few.row(languages, 'careful_200', 'careful', { base: 'careful' }),
}
