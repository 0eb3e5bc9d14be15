import hashlib
import os

import pytest

from leak_audit.hashes import Hashes

ONE, TWO = (hashlib.sha256(data).hexdigest() for data in (b"one", b"two"))


def each(look, folder):
    with os.scandir(folder) as entries:
        return [look(entry) for entry in entries]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a").write_bytes(b"one")
    return tmp_path / "a"


@pytest.fixture
def known(monkeypatch):
    monkeypatch.setattr("leak_audit.hashes._SETTLED_NS", -(10**9))
    return Hashes()


def test_a_file_that_was_just_written_is_not_remembered(file, monkeypatch):
    monkeypatch.setattr("leak_audit.hashes._SETTLED_NS", 600 * 10**9)
    known = Hashes()
    assert (each(known.of, file.parent), each(known.recalled, file.parent)) == ([ONE], [None])


def test_a_change_is_seen_even_with_its_time_set_back(file, known):
    before = file.stat()
    assert each(known.of, file.parent) == each(known.recalled, file.parent) == [ONE]
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_bytes(b"two")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert each(known.of, file.parent) == [TWO]


def test_only_a_file_that_has_had_time_to_reach_the_disk_is_passed_on(file, known):
    (file.parent / "young").write_bytes(b"two")
    os.utime(file, (0, 0))
    each(known.of, file.parent)
    (later := Hashes()).learn(known.table())
    assert set(each(later.recalled, file.parent)) == {ONE, None}
