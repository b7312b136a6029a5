"""Where corpora, vector tables, the bundled files and the parts of an archive live."""

import os
from pathlib import Path

DATA_VARIABLE = "CROSSLING_NER_DATA"
VECTORS_VARIABLE = "CROSSLING_NER_VECTORS"
TRANSFORMERS_VARIABLE = "CROSSLING_NER_TRANSFORMERS"
CAREFUL_HALF_VARIABLE = "CROSSLING_NER_CAREFUL_HALF"
STATES_VARIABLE = "CROSSLING_NER_STATES"

ARCHIVE = "model.tar.gz"
MODEL_FILE = "model.xner"
MANIFEST = "crossling_ner.json"
CONFIG = "config.json"
PORTABLE_WEIGHTS = "weights.safetensors"
TABLES = "tables"
STORED_NAMES = f"{TABLES}/gazetteer.json"
STORED_FEATURES = f"{TABLES}/maxent.json"

BUNDLED = Path(__file__).parent / "bundled"
SAMPLE = BUNDLED / "sample"
BUNDLED_SUBWORDS = BUNDLED / "multi.subwords"
# A wheel has the configs inside the package, and a clone has them beside it.
_INSTALLED_CONFIGS = BUNDLED / "training_configs"
CONFIGS = (
    _INSTALLED_CONFIGS if _INSTALLED_CONFIGS.is_dir() else BUNDLED.parents[1] / "training_configs"
)


def data_root() -> Path:
    return _root(DATA_VARIABLE, "data")


def vectors_root() -> Path:
    return _root(VECTORS_VARIABLE, "vectors")


def transformers_root() -> Path:
    return _root(TRANSFORMERS_VARIABLE, "transformers")


def _root(variable: str, name: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    return Path(os.environ.get(variable) or cache / "crossling_ner" / name).expanduser()
