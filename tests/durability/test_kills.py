import random

import pytest

from benchmarks import soak


@pytest.mark.parametrize("name", soak.JOBS)
def test_a_killed_writer_loses_nothing_and_the_same_command_finishes(name, tmp_path):
    job = soak.prepare(name, tmp_path)

    soak.kill_and_resume(job, random.Random(name).random() * 0.8, tmp_path / "killed")

    assert (job.before != job.after) == (name != "rebuild")
