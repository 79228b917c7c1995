"""The wheel, its stubs, and the examples in its docstrings and in the manual."""

import doctest
import importlib
import importlib.metadata
import inspect
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pyconjugate as cj
import pytest
from conftest import EXAMPLES, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::pyconjugate.DoubtWarning")


def test_the_wheel_is_abi3_and_loads_no_blas() -> None:
    assert "cp311-abi3" in (importlib.metadata.distribution("pyconjugate").read_text("WHEEL") or "")
    if sys.platform == "linux":
        libraries = subprocess.check_output(["ldd", cj._native.__file__], text=True)
        assert "libc.so" in libraries and not re.search("blas|lapack|fortran|python", libraries)


def test_the_stub_matches_the_native_module(tmp_path: Path) -> None:
    (tmp_path / "mypy.ini").write_text("[mypy]\nignore_missing_imports = True\n")
    line = ["-m", "mypy.stubtest", "--mypy-config-file", "mypy.ini", "pyconjugate._native"]
    subprocess.run([sys.executable, *line], cwd=tmp_path, check=True)


def test_everything_public_has_a_docstring() -> None:
    for own in (getattr(cj, name) for name in cj.__all__ if name != "__version__"):
        members = [member for name, member in vars(own).items() if not name.startswith("_")]
        assert all(inspect.getdoc(member) for member in [own, *members]), own


def test_the_docstrings_examples_hold() -> None:
    names = [f"pyconjugate.{own.name}" for own in pkgutil.iter_modules(cj.__path__)]
    results = [doctest.testmod(importlib.import_module(name)) for name in ["pyconjugate", *names]]
    assert sum(own.attempted for own in results) > 0 == sum(own.failed for own in results)


@pytest.mark.parametrize(
    "page", ["README.md", "README.ko.md", "crates/python/README.md", "docs/python.md"]
)
def test_the_manuals_examples_run(
    page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    """A `text` block that follows an example must be how its output starts."""
    shutil.copytree(EXAMPLES, tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    example = r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?"
    blocks = re.findall(example, (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    names: dict[str, object] = {}
    for code, shown in blocks:
        exec(compile(code, page, "exec"), names)  # noqa: S102
        assert capsys.readouterr().out.startswith(shown)
