"""Surveys the periods of octal games on a Dask cluster, and prints them as CSV.

    python survey.py results 0.77 0.07 0.137 > periods.csv

Each result is a file in the folder, so that the same command goes on after a crash.
"""

import argparse
import csv
import hashlib
import json
import sys
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin, as_completed, get_worker

import sprague

RULES = "def member(code, heaps) = period(Octal[code], limit: heaps)"
FIELDS = ["period", "preperiod", "proved"]


class Sessions(WorkerPlugin):
    """Gives each worker a session, also one that replaces a worker which has died."""

    name = "sprague"

    def __init__(self, timeout: float, max_memory: str) -> None:
        self.limits = timeout, max_memory

    def setup(self, worker: Any) -> None:
        worker.session = sprague.Session(*self.limits, threads=1)
        worker.session.run(RULES)


def member(code: str, heaps: int) -> list[Any]:
    found = vars(get_worker())["session"].eval("member(code, heaps)", code=code, heaps=heaps)
    return [None if found is None else getattr(found, field) for field in FIELDS]


def survey(client: Client, folder: Path, codes: list[str], heaps: int) -> dict[str, list[Any]]:
    """Gives the results that there are. A member that has reached a limit has none, and is tried again next time."""

    def file(code: str) -> Path:
        # No result outlives a change to the question.
        question = json.dumps([RULES, FIELDS, code, heaps])
        return folder / f"{hashlib.sha256(question.encode()).hexdigest()[:20]}.json"

    folder.mkdir(parents=True, exist_ok=True)
    jobs = {client.submit(member, code, heaps): code for code in codes if not file(code).exists()}
    for job in as_completed(jobs):
        try:
            result = job.result()
        except (sprague.Error, KilledWorker) as error:
            print(f"{jobs[job]} is unfinished:\n{error}", file=sys.stderr)
            continue
        # A file gets its name only when it is whole.
        part = file(jobs[job]).with_suffix(".part")
        part.write_text(json.dumps(result))
        part.replace(file(jobs[job]))
    return {code: json.loads(file(code).read_text()) for code in codes if file(code).exists()}


def main() -> int:
    parser = argparse.ArgumentParser(description="Surveys the periods of octal games.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("codes", nargs="+")
    parser.add_argument("--heaps", type=int, default=20_000)
    parser.add_argument("--timeout", type=float, default=60, help="for each job, in seconds")
    parser.add_argument("--max-memory", default="1G", help="for each worker's session")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    given = parser.parse_args()
    cluster = given.scheduler or LocalCluster(threads_per_worker=1, dashboard_address=None)
    with Client(cluster) as client:
        client.register_plugin(Sessions(given.timeout, given.max_memory))
        results = survey(client, given.folder, given.codes, given.heaps)
    rows = [[code, *results.get(code, ["unfinished"])] for code in given.codes]
    csv.writer(sys.stdout, lineterminator="\n").writerows([["code", *FIELDS], *rows])
    return int(any(code not in results for code in given.codes))


if __name__ == "__main__":
    sys.exit(main())
