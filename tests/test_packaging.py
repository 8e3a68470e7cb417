import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_holds_one_package_that_trains_a_sample_away_from_the_checkout(tmp_path):
    leftovers = shutil.ignore_patterns(".venv*", ".git", ".*_cache", "*.egg-info", "build", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=leftovers)
    build = "import sys; from setuptools import build_meta; build_meta.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-c", build, tmp_path], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(tmp_path / "site")
    assert {name.split("/")[0] for name in names} == {"morrow"}
    assert {
        f"morrow/{name}" for name in ("app.py", "pages/train.py", ".streamlit/config.toml", "assets/chart.js")
    } < names

    command = [sys.executable, tmp_path / "site/morrow", "train", "seattle-weather", "--model", "regressor", "--json"]
    trained = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert json.loads(trained.stdout)["verdict"] == "better"
