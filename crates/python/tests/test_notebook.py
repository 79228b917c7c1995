"""The course's lab is run by a kernel, and then opened in JupyterLab in Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

NOTEBOOK = ROOT / "examples/regression-lab.ipynb"

# It only keeps a failure from hanging.
LIMIT_SECONDS = 300

SETTINGS = {
    # JupyterLab otherwise keeps only the cells in view in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false"},
}


def program(setting: str, *names: str) -> str:
    found = os.environ.get(setting) or next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH: run `./bootstrap test`, or set {setting}"
    return found


@pytest.fixture
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A folder with the executed notebook, and with Jupyter's own files, so that the user's are left alone."""
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for plugin, settings in SETTINGS.items():
        file = (
            tmp_path
            / f"JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        )
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOK.parent}}).execute()
    nbformat.write(notebook, tmp_path / "lab.ipynb")
    # A notebook that its reader runs is trusted too.
    subprocess.run(["jupyter", "trust", tmp_path / "lab.ipynb"], check=True)
    return tmp_path


@pytest.fixture
def browser(home: Path) -> Iterator[Any]:
    """Chromium, with the notebook open."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token, is_root = secrets.token_hex(), hasattr(os, "geteuid") and os.geteuid() == 0
    line = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    line += [f"--IdentityProvider.token={token}", "--ServerApp.port_retries=0"]
    line += ["--LabApp.extension_manager=readonly", *["--allow-root"] * is_root]
    options = webdriver.ChromeOptions()
    options.binary_location = program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    flags = "headless disable-gpu disable-background-networking disable-component-update window-size=1200,1400"
    for flag in flags.split() + ["no-sandbox"] * is_root:
        options.add_argument(f"--{flag}")

    def is_serving(server: subprocess.Popen[bytes]) -> bool:
        assert server.poll() is None, "JupyterLab did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(line, cwd=home) as server:
        try:
            service = webdriver.ChromeService(program("CHROMEDRIVER", "chromedriver"))
            with webdriver.Chrome(options, service) as driver:
                WebDriverWait(driver, LIMIT_SECONDS).until(lambda _: is_serving(server))
                driver.get(f"http://127.0.0.1:{port}/lab/tree/lab.ipynb?token={token}")
                yield driver
        finally:
            server.terminate()


def test_the_lab_shows_its_answers_and_its_sliders_work(browser: Any, home: Path) -> None:
    def find(selector: str) -> Any:
        return browser.find_elements("css selector", selector)

    def view(slider: Any) -> Any:
        script = """const figure = arguments[0].closest('.cj');
            const shown = [...figure.querySelectorAll('path')].filter((path) => path.getBoundingClientRect().width);
            return [figure.querySelector('.cj-value').innerText, shown.map((path) => path.getAttribute('d'))];"""
        return browser.execute_script(script, slider)

    # The first shows the rows coming in, and the second the degrees.
    sliders = ".jp-OutputArea .cj-slider input"
    WebDriverWait(browser, LIMIT_SECONDS).until(
        lambda _: len(find(sliders)) == 2 and not find("#jupyterlab-splash")
    )
    for index, slider in enumerate(find(sliders)):
        browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", slider)
        before = view(slider)
        slider.send_keys(webdriver.Keys.ARROW_LEFT)
        after = view(slider)
        browser.save_screenshot(home / f"slider-{index}.png")
        assert after[1] and after[0] != before[0] and after[1] != before[1]
    text = "".join(own.get_attribute("textContent") for own in find(".jp-OutputArea"))
    # The course's prediction at x = 4, and its log evidence of degree 3.
    assert "−2.568" in text and "−4.62" in text
