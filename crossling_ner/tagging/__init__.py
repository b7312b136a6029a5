"""Using a trained model: archives, the `Tagger` API, the predictor and output formats."""
