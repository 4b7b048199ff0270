"""Warnings, progress, other threads, Ctrl-C, forks and panics."""

import subprocess
import sys
import textwrap
import threading
import warnings

import make24
import pytest
from make24 import _native

unix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or fork")

# Each would take minutes, or far longer.
ENDLESS = [
    "make24.census(cards=8, deck='1-13', no_solutions=True, out='out', **more)",
    "make24.sweep(cards=5, deck='1-200', targets='1-1000', **more)",
    "make24.dataset(900_000, cards=7, deck='1-100', **more)",
    "make24.analyze([list(range(n, n + 8)) for n in range(1, 80)] * 50, **more)",
]


def run(script):
    """Runs it in an interpreter of its own. The limit only keeps a hang from holding up the tests."""
    arguments = [sys.executable, "-c", "import make24, os, signal\n" + textwrap.dedent(script)]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done


def test_notices_are_warnings_at_the_callers_line():
    with pytest.warns(make24.Notice, match="hands from 'cards'") as caught:
        make24.analyze([{"cards": "4 6"}])
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        make24.analyze([{"cards": "4 6"}], quiet=True)
        with pytest.raises(make24.Notice):
            make24.moves([24])


def test_progress_is_shown_only_when_asked(capfd):
    calls = []
    make24.census(progress=lambda *stage: calls.append(stage))
    assert calls[-1] == (495, 495, "hands")
    assert capfd.readouterr() == ("", "")
    make24.census(progress=True)
    assert capfd.readouterr().err.endswith("\r495 of 495 hands (100%)\n")


def test_other_threads_run_during_a_long_call():
    # With so long an interval, the other thread runs only if the call gives up the GIL.
    started, ran, interval = threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: (started.wait(), ran.append(True)))
    other.start()
    sys.setswitchinterval(1000)
    try:
        started.set()
        assert not ran
        make24.solve([1, 2, 3, 4, 5, 6, 7], limit=1)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


@unix
@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_stops_a_long_call(call):
    script = f"""
        import threading
        more = dict(quiet=True)
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print("stopped", len(make24.census()))
    """
    assert run(script).stdout == "stopped 495\n"


def test_a_stopped_job_leaves_earlier_results(tmp_path):
    def stop(done, total, unit):
        raise TimeoutError

    def files():
        return {it.name: it.read_bytes() for it in (tmp_path / "out").iterdir()}

    make24.census(out="out")
    before = files()
    with pytest.raises(TimeoutError):
        make24.census(deck="1-150", no_solutions=True, out="out", replace=True, progress=stop)
    assert files() == before


@unix
def test_forked_workers_can_use_it_after_their_parent():
    script = """
        import multiprocessing
        def work(_):
            tier = make24.solve([3, 3, 8, 8], tiers="relative").tier
            hands = make24.analyze(make24.census(threads=4), quiet=True)
            return tier, hands.summary["solvable"], make24.is_solvable(["8/3", 3, 8])
        results = {work(0)}
        with multiprocessing.get_context("fork").Pool(2) as pool:
            results.update(pool.map(work, range(4)))
        print(results)
    """
    assert run(script).stdout == "{('expert', 404, True)}\n"


@pytest.mark.parametrize("parallel", [False, True])
def test_a_panic_is_an_ordinary_exception(parallel, capfd):
    with pytest.raises(RuntimeError, match="asked for"):
        _native.panic(parallel)
    assert (len(make24.census()), capfd.readouterr().err) == (495, "")
