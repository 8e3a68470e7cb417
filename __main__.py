"""The `morrow` command. It makes `core` importable by that one name, as it is under `streamlit run app.py`."""

import sys
from pathlib import Path

# Also run by spawned workers, which import this module again.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from core.cli import main

if __name__ == "__main__":
    sys.exit(main())
