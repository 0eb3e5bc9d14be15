import polars as pl
import pytest

from leak_audit.cache import read_frame, write_frame


def test_a_write_that_fails_leaves_the_old_frame_and_nothing_beside_it(tmp_path, monkeypatch):
    def full(*args, **options):
        raise OSError(28, "No space left on device")

    path = tmp_path / "kept.parquet"
    write_frame(path, "1", pl.DataFrame({"word": ["rent"]}))
    monkeypatch.setattr(pl.DataFrame, "write_parquet", full)
    with pytest.raises(OSError, match="No space"):
        write_frame(path, "1", pl.DataFrame({"word": ["fee"]}))
    assert (list(tmp_path.iterdir()), read_frame(path, "1")[0]["word"].to_list()) == ([path], ["rent"])
