"""Limits, Ctrl-C, threads and processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest

import sprague

ENDLESS = "first(n for n in naturals if n < 0)"
SWEEP = "[period(Subtraction[{1, b}]).period for b in 2..300]"
PERIODS = [2 if b % 2 else b + 1 for b in range(2, 301)]


@pytest.mark.parametrize("text", [ENDLESS, "len([[n] * 10^5 for n < 10^5])", "f(0)"])
def test_a_limit_raises_and_the_session_goes_on(text):
    s = sprague.Session(timeout=1 if text == ENDLESS else 60, max_memory="200M")
    s.run("def f(n) = 1 + f(n + 1)")
    with pytest.raises(sprague.LimitError) as caught:
        s.eval(text)
    assert caught.value.status == 3
    assert s.eval("len([0] * 10^6)") == 10**6


def test_wrong_limits_are_refused():
    for limits in [{"timeout": -1}, {"max_memory": "much"}, {"threads": 0}]:
        with pytest.raises(ValueError):
            sprague.Session(**limits)


def test_memory_is_the_sessions_own():
    small, large = sprague.Session(max_memory="100M"), sprague.Session(max_memory="1G")
    held = numpy.ones(200 << 20, numpy.int8)
    large.run("let rows = [[n] * 10^5 for n < 100]")
    assert small.eval("len([[n] * 10^5 for n < 10])") == 10
    # What it keeps adds up over its calls.
    with pytest.raises(sprague.LimitError, match="memory"):
        for number in range(20):
            small.run(f"let kept{number} = [[n] * 10^4 for n < 100]")
    assert number > 1 and held[-1] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, growth during a call is not told apart")
def test_a_session_is_not_charged_for_one_that_grows_meanwhile():
    small, large = sprague.Session(timeout=3, max_memory="50M"), sprague.Session(max_memory="1G")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(small.eval, ENDLESS)
        large.run("let rows = [[n] * 10^5 for n < 100]")
        with pytest.raises(sprague.LimitError, match="time limit"):
            waiting.result()


def test_ctrl_c_stops_the_work(s):
    s.run("let a = 7")
    # The timer's thread can run only if the lock is released.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        s.eval(ENDLESS)
    assert s.eval("a + grundy(Nim(3))") == 10


def test_threads_share_a_session_or_have_their_own(s):
    def own(k):
        session = sprague.Session()
        session.run(f"game G(n) {{ subtract 1..{k} }}")
        return session.eval("grundy(G(1000))"), s.eval("grundy(Subtraction[1..k](1000))", k=k)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(own, range(1, 9))) == [(1000 % (k + 1),) * 2 for k in range(1, 9)]


def periods(results, session=None):
    results.put((session or sprague.Session()).eval(SWEEP))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_works_after_its_parent_has_used_threads(s, method):
    assert s.eval(SWEEP) == PERIODS
    context = multiprocessing.get_context(method)
    results = context.Queue()
    child = context.Process(target=periods, args=(results, s if method == "fork" else None), daemon=True)
    child.start()
    assert results.get(timeout=60) == PERIODS
    child.join()


def test_the_wheel_holds_the_command():
    command = Path(sys.executable).with_name("sprague")
    done = subprocess.run([command, "-e", "print grundy(Nim(3, 5)); assert false"], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("6\n", 1)


def test_a_deep_expression_is_safe_on_a_small_stack(s):
    deep = "-" * 1500 + "n"
    threading.stack_size(256 << 10)
    with ThreadPoolExecutor(1) as pool:
        results = [pool.submit(s.eval, text, n=3) for text in ["n", deep, deep, "grundy(Kayles(n))"]]
    threading.stack_size(0)
    assert [result.result() for result in results] == [3, 3, 3, 3]


def test_deep_data_is_safe_on_a_small_stack(s):
    nested = []
    for _ in range(190):
        nested = [nested]
    threading.stack_size(512 << 10)
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(s.eval, "x", x=nested)
    threading.stack_size(0)
    assert result.result() == nested


def test_bound_data_counts_as_memory():
    s, numbers = sprague.Session(max_memory="30M"), list(range(500_000))
    with pytest.raises(sprague.LimitError, match="max_memory="):
        for number in range(40):
            s[f"kept{number}"] = numbers


def test_a_signal_handler_cannot_use_the_busy_session(s):
    before = signal.signal(signal.SIGUSR1, lambda *_: s.eval("1"))
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGUSR1]).start()
    with pytest.raises(sprague.Error, match="busy"):
        s.eval(ENDLESS)
    signal.signal(signal.SIGUSR1, before)
    assert s.eval("1") == 1
