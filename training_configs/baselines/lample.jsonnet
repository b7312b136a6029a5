// Lample et al. 2016 on English. Published: 90.94 F1.
(import '../lib/rivals.libsonnet').lample('en')
