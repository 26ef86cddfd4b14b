"""The notebook and the survey."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbclient
import nbformat
from distributed import Client, LocalCluster

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_objects_show_themselves(s):
    for text in [
        "plot([1, 2])",
        "grid(2, 2)",
        "thermograph({2 | 0})",
        "Chomp([2, 1])",
        "table(Wythoff, 0..100, 0..100)",
    ]:
        assert s.eval(text)._repr_svg_().startswith("<svg"), text
    assert s.eval("Nim(3)")._repr_svg_() is None
    page = s.eval("table(t => t, names)", names=["<b>"])._repr_html_()
    assert "<table>" in page and "<b>" not in page


def test_the_notebook_ends_in_a_proof():
    notebook = nbformat.read(EXAMPLES / "chocolate.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("%%sprague\nprint 1\ntable(Nim, 0..2)\n1 // 0"))
    nbclient.NotebookClient(notebook, timeout=300, allow_errors=True).execute()
    _, bar, heat, heights, formula, proof, failed = [
        cell.outputs for cell in notebook.cells if cell.cell_type == "code"
    ]
    assert "<polygon" in bar[0].data["image/svg+xml"] and "Grundy value 5" in bar[1].text
    assert "image/svg+xml" in heat[0].data
    assert heights[0].data["text/plain"] == "{3}"
    assert formula[0].data["text/plain"] == "'x xor y xor z == 0'"
    assert proof[0].text.startswith("proved")
    assert failed[0].text == "1\n" and "<table>" in failed[1].data["text/html"]
    assert "by zero" in failed[2].traceback[0]


def test_the_survey_outlives_a_worker_and_resumes(tmp_path):
    # The periods are from Winning Ways. Officers, 0.6, has none that is known, and so runs into its limit.
    codes = ["0.6", "0.77", "0.07", "0.137", "0.3"]
    rows = ["0.6,unfinished", "0.77,12,71,True", "0.07,34,53,True", "0.137,34,52,True", "0.3,2,0,True"]
    wanted = "\n".join(["code,period,preperiod,proved", *rows, ""])
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        limits = ["--heaps", "50000000", "--timeout", "6", "--scheduler", cluster.scheduler_address]
        command = [sys.executable, EXAMPLES / "survey.py", tmp_path, *codes, *limits]
        processes = client.run(os.getpid)
        survey = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        busy = []
        while not (busy and any(tmp_path.glob("*.json"))):
            assert survey.poll() is None
            time.sleep(0.02)
            busy = [worker for worker, jobs in client.processing().items() if jobs]
        os.kill(processes[busy[0]], signal.SIGKILL)
        assert (survey.communicate(timeout=120)[0], survey.returncode) == (wanted, 1)

        stamps = {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()}
        assert subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout == wanted
        assert len(stamps) == 4 and stamps == {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()}
