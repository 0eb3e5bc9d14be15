"""Writes the page, its contact sheets and the README's picture."""

import tempfile
from pathlib import Path

from benchmarks.full_close.gallery import samples
from benchmarks.full_close.gallery.page import LAYOUTS_BY_SHEET, PAGE, page
from benchmarks.full_close.gallery.sheets import contact_sheet, desk, png


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tasks = samples.papers_by_language(Path(folder))
    pictures = {
        name: contact_sheet(samples.invoices(tasks, layouts), columns=5, width=540)
        for name, layouts in LAYOUTS_BY_SHEET.items()
    }
    pictures["formats"] = contact_sheet(samples.formats(tasks), columns=4, width=600)
    pictures["ways"] = contact_sheet(samples.ways(tasks["en"]), columns=3, width=660)
    pictures["full-close"] = desk(samples.on_a_desk(tasks["en"]))
    (PAGE.parent / "pictures").mkdir(exist_ok=True)
    for name, picture in pictures.items():
        path = PAGE.parent / "pictures" / f"{name}.png"
        print(f"{path}: {path.write_bytes(png(picture)) // 1000} kB")
    PAGE.write_text(page(), "utf-8")
    print(PAGE)


if __name__ == "__main__":
    main()
