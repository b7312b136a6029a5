"""
From tagged sentences to a model and an honest score.

`api.fit` makes a `request`, and `running` carries it out: it reads the `data`, claims a
`workspace` and gathers `resources`. For each `training`, `plan` decides a recipe, which
`from_base` follows in NumPy, or else `crossling_ner.training.recipe_run` in AllenNLP.
"""
