"""The process that PyPy runs: it rehearses one behaviour, and then answers each line of input with JSON."""

import gc
import json
import sys

from benchmarks.ordinary.compare import describe
from benchmarks.ordinary.rehearsal import Rehearsal
from benchmarks.ordinary.rounding import round_alike
from benchmarks.ordinary.session import TIMED_ROUNDS, WARM_ROUNDS, Size


def serve(name: str, genre: str, size: Size) -> None:
    session = Rehearsal(genre)

    def replay(rounds: int) -> None:
        session.restart()
        for _ in range(rounds):
            session.play_round(name, size)

    def warm_up() -> None:
        for _ in range(size.rehearsals):
            replay(WARM_ROUNDS + TIMED_ROUNDS)
        replay(WARM_ROUNDS)
        gc.collect()

    def time_round() -> float:
        before = session.updates()
        return session.play_round(name, size) / (session.updates() - before)

    def describe_rounded_alike() -> list[str]:
        round_alike(session.genres[genre])
        replay(WARM_ROUNDS + TIMED_ROUNDS)
        return describe(session)

    commands = {
        "warm up": warm_up,
        "time a round": time_round,
        "describe": lambda: describe(session),
        "describe rounded alike": describe_rounded_alike,
    }
    for line in sys.stdin:
        print(json.dumps(commands[line.strip()]()), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], Size(*json.loads(sys.argv[3])))
