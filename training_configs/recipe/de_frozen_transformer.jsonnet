// The paper's German model, which also reads XLM-R's frozen states. Run `crossling-ner download` first.
(import '../de.jsonnet') + { model+: { embedders+: { states: { type: 'frozen_transformer', dropout: 0.1 } } } }
