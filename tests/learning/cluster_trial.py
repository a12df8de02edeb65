"""The sweep example on a local Ray, and on two nodes that lose a worker and then a node.

`python3 dev.py cluster` runs this in a network namespace that has only loopback. pytest never does.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/learning"
SEEDS = 30


def run_example(*options):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, EXAMPLE / "sweep.py", "--seeds=5", "--check", *options]
        subprocess.run(command, cwd=folder, check=True, timeout=900)
        assert Path(folder, "sweep.png").read_bytes().startswith(b"\x89PNG")


def stop_busy_worker(node):
    """Suspend one of this node's workers in the middle of a task, and give its pid."""
    raylet = node.all_processes["raylet"][0].process.pid
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for children in Path(f"/proc/{raylet}/task").glob("*/children"):
            for pid in map(int, children.read_text().split()):
                if is_playing(pid):
                    os.kill(pid, signal.SIGSTOP)
                    time.sleep(0.1)
                    if is_playing(pid):
                        return pid
                    os.kill(pid, signal.SIGCONT)
        time.sleep(0.02)
    sys.exit("the second node never ran a task")


def is_playing(pid):
    """Ray puts the running task's name in its worker's title."""
    return b"play_all" in Path(f"/proc/{pid}/cmdline").read_bytes()


def with_failures(sweep, cluster, second, jobs):
    results = []
    with sweep.connected(cluster.address):
        for result in sweep.on_ray(jobs):
            results.append(result)
            if len(results) in (sweep.BATCH, len(jobs) // 2):
                pid = stop_busy_worker(second)
                os.kill(pid, signal.SIGKILL)
                print(f"killed worker {pid} in mid-task, after {len(results)} of {len(jobs)} episodes")
            if len(results) == len(jobs) // 2:
                cluster.remove_node(second, allow_graceful=False)
                print("killed the second node")
    return sorted(results)


def main():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this runs only where loopback is the one interface; use: python3 dev.py cluster")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    sys.path.insert(0, str(EXAMPLE))
    import sweep

    print("== The example, on a local Ray")
    run_example()
    jobs = [(rocks, seed) for rocks in sweep.ROCKS for seed in range(SEEDS)]
    with sweep.private():
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        try:
            node = {"num_cpus": 1, "node_ip_address": sweep.LOOPBACK, "include_dashboard": False}
            cluster.add_node(**node)
            second = cluster.add_node(**node)
            print(f"== The example, on two nodes at {cluster.address}")
            run_example("--address", cluster.address)
            print("== Two nodes, with failures")
            results = with_failures(sweep, cluster, second, jobs)
        finally:
            cluster.shutdown()
    if repr(results) != repr(sweep.play_all(jobs)):  # a float's repr keeps every bit
        sys.exit("the results differ from those of one process")
    print(f"passed: all {len(jobs)} scores and digests equal those of one process")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RAY_TMPDIR"] = scratch  # apart from any other Ray on this computer
        main()
