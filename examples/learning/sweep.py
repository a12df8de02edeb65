"""How much harder does each rock make catch.py? A bot plays many seeded episodes on Ray, to find out.

    python examples/learning/sweep.py [--seeds 100] [--check]    # on this computer's cores
    python examples/learning/sweep.py --address HOST:PORT        # on a cluster

It needs the `gym` extra, and `pip install ray tqdm matplotlib`. So does each node of a cluster, with the same
Python on the same kind of system; this folder is sent to them.
"""

import argparse
import os
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from bot import Result, play, play_all
from matplotlib.figure import Figure
from tqdm import tqdm

ROCKS = range(0, 25, 4)
BATCH = 10  # episodes in a task, which is then long beside the cost of sending it
LOOPBACK = "127.0.0.1"


@contextmanager
def private() -> Iterator[None]:
    """Keep a Ray that starts in this block from asking anything of other hosts. Import Ray inside it."""
    with tempfile.TemporaryDirectory() as home:
        # Without this file, Ray asks the clouds' metadata servers where it is, even with its statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        variables = {
            "HOME": home,
            "USERPROFILE": home,
            "PYTHONUSERBASE": site.getuserbase(),  # which would move with the home folder
            "RAY_USAGE_STATS_ENABLED": "0",
            # On Linux too. Otherwise Ray swaps the loopback address for that of its route to the internet.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        with patch.dict(os.environ, variables):
            yield


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Join a cluster, or with no address start a Ray that only this computer can reach."""
    if address is None:
        with private():
            import ray

            with ray.init("local", include_dashboard=False, _node_ip_address=LOOPBACK):
                yield
    else:
        import ray

        with ray.init(address, runtime_env={"working_dir": str(Path(__file__).resolve().parent)}):
            yield


def on_ray(jobs: list[tuple[int, int]]) -> Iterator[Result]:
    """Each result as it arrives. Ray runs a task again if its worker or its node dies."""
    import ray

    task = ray.remote(play_all)
    waiting = [task.remote(jobs[at : at + BATCH]) for at in range(0, len(jobs), BATCH)]
    while waiting:
        (done,), waiting = ray.wait(waiting)
        yield from ray.get(done)


def plot(results: list[Result], file: Path) -> None:
    scores = np.array([[result.score for result in results if result.rocks == rocks] for rocks in ROCKS])
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(ROCKS, *np.percentile(scores, [10, 90], axis=1), alpha=0.2, label="8 episodes in 10")
    axes.plot(ROCKS, scores.mean(axis=1), marker="o", label="mean")
    axes.set(title=f"Catch: a bot's score on {scores.shape[1]} seeds", xlabel="rocks", ylabel="score")
    axes.set_xticks(ROCKS)
    axes.legend()
    with file.open("xb") as stream:
        figure.savefig(stream, format="png")


def main() -> None:
    parser = argparse.ArgumentParser(description="Sweep the number of rocks in catch.py, on Ray.")
    parser.add_argument("--address", help="of a Ray cluster's head; by default a local Ray is started")
    parser.add_argument("--seeds", type=int, default=100, help="episodes for each number of rocks")
    parser.add_argument("--plot", type=Path, default=Path("sweep.png"), help="a new PNG file")
    parser.add_argument("--check", action="store_true", help="play them all here too, and compare")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds is 1 or more")
    if options.plot.exists() or not options.plot.parent.is_dir():
        parser.error(f"'{options.plot}' exists, or its folder does not; name another file with --plot")

    jobs = [(rocks, seed) for rocks in ROCKS for seed in range(options.seeds)]
    with connected(options.address):
        results = sorted(tqdm(on_ray(jobs), "on Ray", len(jobs)))  # sorted, so that sums are the same too
    plot(results, options.plot)
    print(f"{len(results)} episodes; the plot is in {options.plot}")
    if options.check:
        if results != [play(*job) for job in tqdm(jobs, "in one process")]:
            sys.exit("they went differently in one process")
        print("every score and digest is the same in one process")


if __name__ == "__main__":
    main()
