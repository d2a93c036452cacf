"""One state is the same in every dialect, and no longer if anything of meaning changes."""

from __future__ import annotations

import copy
import itertools

import numpy as np
import pytest
from dialects import WRITERS, State, parallax_own
from test_command_line import parallax

each_writer = pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.__name__)


def compare(folder, a, b):
    files = a.write(folder / "a"), b.write(folder / "b")
    return parallax("compare", *files, "--fields", ",".join(a.fields & b.fields))


@each_writer
def test_all_dialects_agree(writer, tmp_path):
    state = State(WRITERS.index(writer))
    own = writer(state)
    for a, b in [(own, parallax_own(state)), (parallax_own(state), own), (own, writer(state))]:
        done = compare(tmp_path, a, b)
        assert done.returncode == 0, done.stdout + done.stderr


def test_those_that_state_their_units_agree_with_each_other(tmp_path):
    state = State(99)
    documents = [writer(state) for writer in WRITERS]
    stating = [one for one in documents if "Parameters" in one.groups or "Cosmology" in one.groups]
    for a, b in itertools.combinations(stating, 2):
        done = compare(tmp_path, a, b)
        assert done.returncode == 0, done.stdout + done.stderr


def changed(value):
    if isinstance(value, int):
        return 1 - value if value < 2 else value - 1
    return np.multiply(value, 1.02) if np.any(value) else 0.02


def changes_of(document, random):
    """Yields what was changed, and a copy with that change."""
    for part in ("groups", "units"):
        for owner, attributes in getattr(document, part).items():
            for name, value in attributes.items():
                other = copy.deepcopy(document)
                getattr(other, part)[owner][name] = changed(value)
                yield f"{owner}/{name}", other
    for kind, fields in document.types.items():
        for name, values in fields.items():
            other = copy.deepcopy(document)
            place = random.integers(values.size)
            other.types[kind][name].flat[place] *= 1000 if name == "ParticleIDs" else 1.001
            yield f"PartType{kind}/{name}", other


@each_writer
def test_any_change_of_meaning_fails(writer, tmp_path):
    state = State(WRITERS.index(writer))
    document = writer(state)
    a = document.write(tmp_path / "a")
    unnoticed = [
        name
        for name, other in changes_of(document, state.random)
        if parallax("compare", a, other.write(tmp_path / "b")).returncode not in (1, 2)
    ]
    assert unnoticed == []
