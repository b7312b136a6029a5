import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
INPUTS = FIXTURES / "inputs"


def cases(name):
    return json.loads((INPUTS / name).read_bytes())
