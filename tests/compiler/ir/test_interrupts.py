"""Specialised loops answer Ctrl-C and let other threads run."""

import signal
import sys
import threading

import pytest
from side_by_side import assert_sound, load

from pyengine._core.vm.ir.method import Method

# Each goes round `turns` times, unless `self.stop` is set first.
LOOPS = {
    "while": "while turns and not self.stop: turns -= 1",
    "range": "for _ in range(turns):\n        if self.stop: break",
    "changing types": "x = 0\n    while turns and not self.stop: turns -= 1; x = 0 if x else 0.5",
    "nested": "for _ in range(turns):\n        for x in (1, 2.5): y = x\n        if self.stop: break",
    "generator": "any(self.stop for _ in count_up(turns))",
    "inlined": "forward(lambda n: next((1 for _ in range(n) if self.stop), 0), turns)",
    "handler": (
        "while turns and not self.stop:\n        try: TABLE['none']\n        except KeyError: turns -= 1"
    ),
}
# Several seconds of any of them, so that a fault is a failure and not a hang.
MANY = 2_000_000_000


def warmed(loop):
    game = load(f"def run(self, turns):\n  try:\n    {LOOPS[loop]}\n  finally:\n    note(self.stop)")
    subject, method = game["begin"]()[0], Method(game["run"], 2)
    subject.stop = False
    assert method(subject, 5)[0]
    assert_sound(method)
    game["log"].clear()
    return subject, method, game["log"]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that sends a signal")
@pytest.mark.parametrize("in_frames", [False, True], ids=["specialised", "generic frames"])
@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_answers_ctrl_c(loop, in_frames):
    subject, method, log = warmed(loop)
    method.routine.guards_to_pass, method.routine.follows_failure = (1 if in_frames else -1), False
    earlier = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            method(subject, MANY)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
    # CPython finishes a loop for generic frames, and from 3.13 it can itself skip a `finally` on Ctrl-C.
    assert log == [False] or (in_frames and sys.version_info >= (3, 13) and log == [])
    assert "run" in [entry.name for entry in caught.traceback]
    assert method(subject, 5)[0]


@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_lets_another_thread_run_and_sees_what_it_did(loop):
    subject, method, log = warmed(loop)
    timer = threading.Timer(0.01, setattr, (subject, "stop", True))
    timer.start()
    assert method(subject, MANY)[0]
    timer.join()
    assert log == [True]


def test_threads_may_share_a_method_and_free_what_it_is_reading():
    game = load("""
        def run(self, turns):
            found = 0
            for turn in range(turns):
                thing, items = self.thing, self.items
                for _ in range(3000):
                    found += thing.x + items[0][0]
                self.thing, self.items = Plain(1), [[2, turn]]
            return found
    """)
    subject, method = game["begin"]()[0], Method(game["run"], 2)
    subject.thing, subject.items, results = game["Plain"](1), [[2]], []

    def work():
        results.extend(method(subject, 10) for _ in range(10))

    threads, interval = [threading.Thread(target=work) for _ in range(3)], sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert [result for _, result in results] == [90_000] * 30
    assert any(ran_natively for ran_natively, _ in results)
    assert_sound(method)
