import hashlib
import os

from leak_audit.hashes import Hashes


def hashed(known, folder):
    with os.scandir(folder) as entries:
        return {known.of(entry) for entry in entries}


def test_a_file_that_was_just_written_is_not_remembered(tmp_path):
    (tmp_path / "a").write_bytes(b"one")
    assert hashed(known := Hashes(), tmp_path) == {hashlib.sha256(b"one").hexdigest()}
    assert known == {}


def test_links_share_an_entry_and_a_change_is_seen_even_with_its_time_set_back(tmp_path, monkeypatch):
    monkeypatch.setattr("leak_audit.hashes._SETTLED_NS", -(10**9))
    (file := tmp_path / "a").write_bytes(b"one")
    (tmp_path / "b").hardlink_to(file)
    before = file.stat()
    hashed(known := Hashes(), tmp_path)
    assert len(known) == 1
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_bytes(b"two")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert hashed(known, tmp_path) == {hashlib.sha256(b"two").hexdigest()}
