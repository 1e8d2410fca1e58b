import os
import subprocess
import sys
from functools import partial
from itertools import count, islice

import pytest

from vivalex import VivalexError
from vivalex.batch.workers import Workers
from vivalex.errors import require_extra


def calling(function):
    """A `make` that a spawned process can import, which a test module is not."""
    return partial(partial, function)


def test_answers_keep_their_order_and_reading_is_bounded():
    numbers = count()
    tasks = (f"__import__('time').sleep({0.3 * (n == 0)}) or {n}" for n in numbers)
    with Workers(calling(eval), 2) as workers:
        answers = workers.map(tasks)
        assert next(answers) == 0
        assert next(numbers) < 20
        later = list(islice(answers, 50))
    assert later == sorted(set(later))


def test_workers_get_one_thread_and_the_parent_keeps_its_own(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    with Workers(calling(os.getenv), 1) as workers:
        assert list(workers.map(["OMP_NUM_THREADS"])) == ["1"]
    assert os.environ["OMP_NUM_THREADS"] == "8"


def test_a_dead_worker_is_an_error():
    with Workers(calling(os._exit), 1) as workers, pytest.raises(VivalexError, match="code 7"):
        list(workers.map([7]))


def test_an_error_in_loading_reaches_the_parent():
    make = partial(require_extra, "train", "no_such_module")
    with pytest.raises(VivalexError, match="no_such_module is not installed"), Workers(make, 1):
        pass


def test_a_busy_worker_ends_when_its_parent_is_killed():
    script = (
        "from functools import partial; from vivalex.batch.workers import Workers\n"
        "with Workers(partial(partial, exec), 1) as workers:\n"
        "    list(workers.map(['import time; print(1, flush=True); time.sleep(60)']))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"1"
        parent.kill()
        # The pipe ends only when the worker, which inherited it, has ended too.
        assert parent.communicate(timeout=30)[0] == b""
