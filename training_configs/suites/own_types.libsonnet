local few = import '../lib/few.libsonnet';

local subjects = ['ai', 'music', 'science'];

{
  title: '`fit` on English with many types of its own',
  runs: few.row(subjects, 'open', 'quick') + few.row(subjects, 'careful', 'careful', { base: 'careful' }),
}
