import gc
import sys
import threading

import pytest

from blackjack.ui.guarded_engine import BrokenEngineError
from blackjack.ui.web import watchdog
from blackjack.ui.web.watchdog import watched, watched_in_a_thread


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "ENGINE_SECONDS", 0.2)


@pytest.fixture(autouse=True)
def no_gc_callbacks():
    """If the stop lands in Hypothesis's callback, pytest keeps it, and tracing never resumes."""
    callbacks, gc.callbacks[:] = gc.callbacks[:], []
    yield
    gc.callbacks[:] = callbacks


def method(body, **names):
    exec(compile(f"def player_stand():\n{body}", "mine.py", "exec"), names)
    return names["player_stand"]


@pytest.mark.parametrize("watch", [watched, watched_in_a_thread])
@pytest.mark.parametrize(
    "body",
    [
        " while True: pass",
        " while True:\n  try: [].pop()\n  except Exception: pass",
        " while True:\n  try:\n   while True: pass\n  except: pass",
        " import itertools\n return sum(each for each in itertools.repeat(0))",
    ],
)
def test_an_endless_loop_is_stopped_and_named(watch, body):
    tracer, threads = sys.gettrace(), set(threading.enumerate())
    with pytest.raises(BrokenEngineError, match=r"player_stand\(\).*mine.py, line [2-5]"):
        watch(method(body))
    assert (sys.gettrace(), sys.exception()) == (tracer, None)
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()


def test_a_wait_is_given_up_on_and_goes_no_further():
    wake, threads = threading.Event(), []
    body = " threads.append(current())\n wake.wait()\n threads.clear()"
    waits = method(body, wake=wake, threads=threads, current=threading.current_thread)
    with pytest.raises(BrokenEngineError, match=r"mine\.py, line 3"):
        watched_in_a_thread(waits)
    wake.set()
    threads[0].join(60)
    assert len(threads) == 1


@pytest.mark.parametrize("watch", [watched, watched_in_a_thread])
def test_a_result_or_an_error_passes_through(watch, monkeypatch):
    monkeypatch.setattr(watchdog, "ENGINE_SECONDS", 60)
    assert watch(method(" return 21")) == 21
    with pytest.raises(ZeroDivisionError):
        watch(method(" 1 / 0"))


def test_an_engine_cannot_interrupt_the_server(monkeypatch):
    monkeypatch.setattr(watchdog, "ENGINE_SECONDS", 60)
    with pytest.raises(BrokenEngineError, match=r"KeyboardInterrupt \(mine.py, line 2"):
        watched_in_a_thread(method(" raise KeyboardInterrupt"))


def test_a_hang_is_blamed_on_the_loop_and_not_on_what_it_calls():
    body = """ def total(cards):
  for card in cards: pass
  return 0
 def draw():
  cards = range(50)
  while total(cards) < 17:
   total(cards)
 draw()"""
    with pytest.raises(BrokenEngineError, match=r"player_stand\(\).*mine.py, line 7"):
        watched(method(body))
