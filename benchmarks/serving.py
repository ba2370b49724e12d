"""`serve` under many clients on loopback while another process adds papers: errors, waits and the server's memory.

python -m benchmarks.serving [--papers N] [--clients N] [--rounds N] [--seconds N]
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.data import corpus, vectors_for
from explorer import Paper, PaperIndex
from explorer.vectors.arrays import Vectors

BATCH = 10


def client_of(address: str) -> httpx.Client:
    """`address` is the one that the server prints, with its token."""
    base, _, token = address.partition("?token=")
    return httpx.Client(
        base_url=f"{base}api/", headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60
    )


def browse(address: str, papers: list[Paper], seed: int, until: float) -> list[tuple[float, bool]]:
    """Make a page's requests with no pause between them. Returns each one's wait, and whether it was answered."""
    choose, outcomes = random.Random(seed), []
    with client_of(address) as client:
        while time.monotonic() < until:
            paper = choose.choice(papers)
            requests = [
                client.build_request("GET", "search", params={"q": paper.title, "feedback": True}),
                client.build_request("GET", "similar", params={"id": paper.id}),
                client.build_request("GET", f"papers/{paper.id}"),
                client.build_request("GET", "status"),
            ]
            if choose.random() < 0.02:
                requests.append(client.build_request("PUT", "marks", json={"ids": [paper.id], "mark": "liked"}))
            for request in requests:
                start = time.monotonic()
                try:
                    answered = client.send(request).is_success
                except httpx.TransportError:
                    answered = False
                outcomes.append((time.monotonic() - start, answered))
    return outcomes


def run_round(
    address: str, index: PaperIndex, newcomers: list[tuple[Paper, Vectors]], clients: int, seconds: int
) -> list[tuple[float, bool]]:
    """Meanwhile this process, which is not the server, adds a batch of the newcomers every few seconds."""
    papers, until = list(index), time.monotonic() + seconds
    with ThreadPoolExecutor(clients) as pool:
        browsing = [pool.submit(browse, address, papers, len(papers) + n, until) for n in range(clients)]
        while time.monotonic() < until and len(newcomers) >= BATCH:
            batch, vectors = zip(*(newcomers.pop() for _ in range(BATCH)), strict=True)
            index.add(batch, vectors=vectors)
            time.sleep(3)
        return [outcome for each in browsing for outcome in each.result()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, help="use only this many of ICML and ICLR 2025")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--seconds", type=int, default=30, help="the length of a round")
    options = parser.parse_args()
    papers = corpus("icml-2025", "iclr-2025")[: options.papers]
    vectors, first = vectors_for(papers), len(papers) * 85 // 100
    newcomers = list(zip(papers[first:], vectors[first:], strict=True))
    errors = 0

    with tempfile.TemporaryDirectory() as folder, PaperIndex.open(Path(folder, "served"), create=True) as index:
        index.add(papers[:first], vectors=vectors[:first])
        index.map().save(Path(folder, "map.html"))
        command = [sys.executable, "-m", "explorer", "serve", "--port", "0", "--no-open", "--index", str(index.path)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor() as pool:
            try:
                address = re.findall(r"http://\S+", server.stderr.readline())[0]
                pool.submit(sys.stderr.writelines, server.stderr)
                print("| Clients | Papers at the end | Requests a second | Errors | Median | p95 | Server's memory |")
                print("|--:|--:|--:|--:|--:|--:|--:|")
                for clients in [1, *[options.clients] * options.rounds]:
                    waits, answered = zip(*run_round(address, index, newcomers, clients, options.seconds), strict=True)
                    median, p95 = 1000 * np.quantile(waits, [0.5, 0.95])
                    seen = client_of(address).get("status").json()["papers"]
                    errors += answered.count(False) + (seen != len(index))
                    memory = psutil.Process(server.pid).memory_info().rss / 1e6
                    print(
                        f"| {clients} | {seen:,} | {len(waits) / options.seconds:.0f} | {answered.count(False)} "
                        f"| {median:.0f} ms | {p95:.0f} ms | {memory:.0f} MB |",
                        flush=True,
                    )
            finally:
                server.terminate()
    sys.exit(errors > 0)


if __name__ == "__main__":
    main()
