"""Whatever is wrong with Numba's cache, a kernel compiles again. A small one stands in."""

import os
import subprocess
import sys

import pytest

STEP = """
from blackjack.analysis.kernels.compiling import inlined

from constants import TWO
@inlined
def factor():
    return TWO
"""
KERNEL = """
from blackjack.analysis.kernels.compiling import kernel
from step import factor

@kernel
def scaled(pair):
    return factor() * pair.second
"""
PAIR = "import collections; Pair = collections.namedtuple('Pair', 'first second')"


@pytest.fixture
def run(tmp_path):
    sources = {"constants": "TWO = 2", "step": STEP, "scaling": KERNEL}
    for name, text in sources.items():
        (tmp_path / f"{name}.py").write_text(text)
    (homes := tmp_path.with_name(f"{tmp_path.name}-homes")).mkdir()
    for name in ("old_home", "home"):
        (homes / f"{name}.py").write_text(PAIR)

    def answer_and_cache_hits(home="home", **environment):
        code = f"from {home} import Pair; from scaling import scaled as s;"
        code += "print(s(Pair(1, 21)), len(s.stats.cache_hits))"
        environment = os.environ | {"NUMBA_CACHE_DIR": "", "PYTHONPATH": str(homes)} | environment
        command = [sys.executable, "-B", "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    return answer_and_cache_hits


def test_a_cut_or_outdated_cache_is_replaced(run, tmp_path):
    assert run("old_home") == ["42", "0"]
    (tmp_path.with_name(f"{tmp_path.name}-homes") / "old_home.py").unlink()
    assert run() == ["42", "0"]
    for kind in ("nbi", "nbc"):
        for path in tmp_path.glob(f"__pycache__/*.{kind}"):
            path.write_bytes(path.read_bytes()[:100])
        assert run() == ["42", "0"]
    assert run() == ["42", "1"]
    (tmp_path / "constants.py").write_text("TWO = 3")  # A file with no compiled code in it.
    assert run() == ["63", "0"]


def test_a_kernel_runs_where_no_folder_can_be_written(run, tmp_path):
    # A file in a folder's place stops even root, whom permissions would not.
    (blocked := tmp_path / "__pycache__").touch()
    assert run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["42", "0"]
