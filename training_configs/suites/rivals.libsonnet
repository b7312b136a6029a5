local rivals = import '../lib/rivals.libsonnet';

local each(name, published) = [
  { name: language + '_' + name, published: published[language], config: rivals[name](language) }
  for language in ['en', 'es', 'nl']
];

{
  title: "Table 2's other systems",
  runs: each('lample', { en: 90.94, es: 85.75, nl: 81.74 })
        + each('yang', { en: 90.94, es: 84.69, nl: 85.00 })
        + [{ name: 'byte_to_span', published: 86.50, config: import '../baselines/byte_to_span.jsonnet' }],
}
