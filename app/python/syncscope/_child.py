"""Run by its path, in the user's Python, to serve one plan. The package need not be installed."""

import importlib
import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.hexversion < 0x03090000:
        sys.exit("SyncScope needs Python 3.9 or later, and this is " + sys.version.split()[0])
    package = Path(__file__).resolve().parent
    # Neither our modules nor the packages beside ours may hide the user's.
    sys.path = [folder for folder in sys.path if Path(folder).resolve() != package]
    spec = importlib.util.spec_from_file_location("syncscope", package / "__init__.py")
    assert spec and spec.loader
    sys.modules["syncscope"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["syncscope"])
    try:
        importlib.import_module("syncscope._files").serve()
    except KeyboardInterrupt:
        sys.exit(130)
