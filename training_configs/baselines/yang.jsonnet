// Yang et al. 2016: Spanish with English, sharing only the character level.
(import '../lib/rivals.libsonnet').yang('es', sources=['en'])
