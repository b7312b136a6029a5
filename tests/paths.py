import json
from pathlib import Path

FIXTURES = Path(__file__).parent.parent / "fixtures"
INPUTS = FIXTURES / "inputs"


def cases(name):
    return json.loads((INPUTS / name).read_bytes())
