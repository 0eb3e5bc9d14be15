from benchmarks.privacy.unseen import figures


def test_books_are_scored_alone_and_after_a_review(tmp_path):
    memos = ["Rent, Oddleif", "Rent, zarfs", "Office Supplies"]
    lines = (f"{n},2024-03-05,{row}" for n, memo in enumerate(memos) for row in (f'Rent,,"{memo}",1,', "Bank,,,,1"))
    (folder := tmp_path / "shop").mkdir()
    (folder / "books.csv").write_text("\n".join(["voucher,date,account,party,memo,debit,credit", *lines]))
    (folder / "names.txt").write_text("Zephrine Works\nOddleif\nOffice Supplies\n")
    assert list(figures(folder).values()) == [(8, 9), (2, 3), (9, 9), (2, 3)]
