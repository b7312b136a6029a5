local curve(panel, name, config) = [
  { name: '%s_%d' % [name, percent], panel: panel, curve: name, x: percent, config: config(percent, std.parseInt(std.extVar('seed'))) }
  for percent in std.makeArray(9, function(n) 10 * (n + 1))
];
local a = '(a) a vector space for each language';
local b = '(b) one bilingual vector space';

{
  title: 'Figure 4: Spanish with English',
  x_label: 'Spanish training data (%)',
  runs: curve(a, 'es', import '../figure4/es.jsonnet')
        + curve(a, 'es_en_filters', import '../figure4/es_en_filters.jsonnet')
        + curve(a, 'es_en_decoder', import '../figure4/es_en_decoder.jsonnet')
        + curve(a, 'es_en_both', import '../figure4/es_en_both.jsonnet')
        + curve(b, 'es_bilbowa_en', import '../figure4/es_bilbowa_en.jsonnet')
        + curve(b, 'es_en_all', import '../figure4/es_en_all.jsonnet'),
}
