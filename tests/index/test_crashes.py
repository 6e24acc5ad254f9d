"""A save that is killed, or that fills the disk, leaves the old index or the new, whole."""

import errno
import itertools
import os
import random
import shutil
import subprocess
import sys

import pytest
from index.helpers import contents, data_files, index_of

from lexiplug import DataError, Document, Engine, Index

resource = pytest.importorskip("resource")

KILLER = """
import itertools, os, signal, sys, time, filelock, lexiplug

def save_for_ever(reports):
    index = lexiplug.Index.open(sys.argv[1])
    for step in itertools.count(index["last"].metadata["step"] + 1):
        index.add(lexiplug.Document(f"d{(7 * step + n) % 60}", f"plum s{step} " * (n + 1)) for n in range(7))
        index.delete(f"d{11 * step % 60}")
        index.add(lexiplug.Document("last", metadata={"step": step}))
        index.save(sys.argv[1])
        os.write(reports, b"%d\\n" % step)

lexiplug.Index()
for delay in sys.stdin:
    reading, writing = os.pipe()
    if not (saver := os.fork()):
        save_for_ever(writing)
    os.close(writing)
    with open(reading) as reports:
        first = reports.readline()
        time.sleep(float(delay))
        os.kill(saver, signal.SIGKILL)
        assert os.waitpid(saver, 0)[1] == signal.SIGKILL
        print((first + reports.read()).split()[-1], flush=True)
"""
"""For each delay that it reads, it kills a saver of its own and prints the last step that was reported as saved."""


def state_after(steps):
    live = {}
    for step in range(max(1, steps - 60), steps + 1):
        live |= {f"d{(7 * step + n) % 60}": f"plum s{step} " * (n + 1) for n in range(7)}
        live.pop(f"d{11 * step % 60}", None)
    return index_of([*map(Document, live, live.values()), Document("last", metadata={"step": steps})])


def whole_contents(folder):
    index = Index.open(folder)
    index.verify()
    return contents(index), Engine(index).search("plum", 99)


@pytest.mark.parametrize("kills", [10, pytest.param(200, marks=pytest.mark.slow)])
def test_a_killed_save_leaves_the_old_index_or_the_new(tmp_path, kills):
    state_after(0).save(tmp_path)
    moments = random.Random(0)
    command = [sys.executable, "-c", KILLER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        for _ in range(kills):
            print(moments.uniform(0, 0.05), file=killer.stdin, flush=True)
            reported, step = int(killer.stdout.readline()), Index.open(tmp_path)["last"].metadata["step"]
            assert step in (reported, reported + 1)
            expected = state_after(step)
            assert whole_contents(tmp_path) == (contents(expected), Engine(expected).search("plum", 99))
    index = Index.open(tmp_path)
    index.save(tmp_path)
    assert len(data_files(tmp_path)) == sum(1 + (part.live is not None) for part in index.snapshot().parts)


@pytest.fixture
def changed(tmp_path):
    """A handle whose next save writes segments and deletions, and removes a segment."""
    index = Index.build(tmp_path / "index", ["plum jam", "plum tart", "fig"])
    index.add(Document("gone", "plum"))
    index.save(tmp_path / "index")
    index.delete(["0", "gone"])
    index.add("plum oat")
    index.add([f"plum w{number}" for number in range(50)])
    index.save(tmp_path / "new")
    return index


def test_a_disk_that_fills_at_any_size_leaves_the_old_index_and_no_litter(tmp_path, changed):
    folder, limits = tmp_path / "index", resource.getrlimit(resource.RLIMIT_FSIZE)
    old, names = whole_contents(folder), data_files(folder)
    for room in itertools.count(0, 61):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            changed.save(folder)
            break
        except DataError as error:
            cause = error.__cause__
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert cause.errno == errno.EFBIG
        assert (whole_contents(folder), data_files(folder)) == (old, names)
    assert room > 1000
    assert whole_contents(folder) == whole_contents(tmp_path / "new")


@pytest.mark.usefixtures("tiny_segments")
def test_a_build_that_cannot_commit_frees_its_room(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    with pytest.raises(DataError, match="No space left"):
        Index.build(tmp_path, ["plum jam " * 40] * 9)
    assert not data_files(tmp_path)


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_any_step_leaves_a_whole_index_and_the_save_can_be_repeated(tmp_path, changed, monkeypatch, error):
    old, new = whole_contents(tmp_path / "index"), whole_contents(tmp_path / "new")
    outcomes = []
    for failing in itertools.count():
        folder, calls = shutil.copytree(tmp_path / "index", tmp_path / str(failing)), itertools.count()

        def fallible(function, failing=failing, calls=calls):
            def call(*arguments):
                if next(calls) == failing:
                    raise error
                return function(*arguments)

            return call

        with monkeypatch.context() as patch:
            for name in ("fsync", "replace"):
                patch.setattr(os, name, fallible(getattr(os, name)))
            try:
                changed.save(folder)
                break
            except (DataError, KeyboardInterrupt):
                outcomes.append([old, new].index(whole_contents(folder)))
        changed.save(folder)
        assert whole_contents(folder) == new
    # Three data files, the manifest, the folder, the rename; and after it, the folder again.
    assert outcomes == [0, 0, 0, 0, 0, 0, 1]
