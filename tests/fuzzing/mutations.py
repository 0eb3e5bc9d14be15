"""Ways to damage a file. Each takes its bytes and a random generator."""

import io
import re
import zipfile

_MARKS = [*(bytes([byte]) for byte in b",;\t|\"'\n\r\0 .-+()<>/&{}=:@#*\\x079"), b"\xff", "é".encode(), "−".encode()]
_FIELDS = [
    *(b"", b"0", b"-0", b"1e9", b"1e999", b"NaN", b"inf", b"9" * 19, b"9" * 400, b"0." + b"3" * 40, b"--1", b"1.2.3"),
    *(b"2024-02-30", b"0000-00-00", b"9999-12-31", b"00010101", b"31/31/31", b"null", b"%s{}", b"x" * 3000),
    *("٣".encode(), "²".encode(), "İ".encode()),
]


def one_byte(data, random):
    """Put in, taken out or replaced."""
    at, (mark, length) = random.randrange(len(data)), random.choice([(True, 0), (False, 1), (True, 1)])
    return data[:at] + (random.choice(_MARKS) if mark else b"") + data[at + length :]


def many_bytes(data, random):
    for _ in range(random.randint(2, 8)):
        data = one_byte(data, random) or data
    return data


def a_field(data, random):
    field = random.choice([*re.finditer(rb"[\w.-]+", data)])
    return data[: field.start()] + random.choice(_FIELDS) + data[field.end() :]


def a_stretch(data, random):
    """Left out, repeated, or moved. Half of the time it is of whole lines or tags."""
    borders = [0, *(each.end() for each in re.finditer(rb"[\n>]", data)), len(data)]
    start, end, to = (random.choice(borders if random.random() < 0.5 else range(len(data))) for _ in range(3))
    start, end = sorted((start, end))
    stretch, rest = data[start:end], data[:start] + data[end:]
    return random.choice([rest, data[:end] + stretch + data[end:], rest[:to] + stretch + rest[to:]])


def cut_short(data, random):
    return data[: random.randrange(len(data))]


MUTATIONS = [one_byte, one_byte, many_bytes, a_field, a_field, a_stretch, cut_short]


def mutated(data, mutation, random):
    """A zip file is mostly changed within a member, since its checksums would refuse any other change."""
    if not data.startswith(b"PK") or random.random() < 0.2:
        return mutation(data, random)
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(changed := io.BytesIO(), "w") as copy:
        members = {name: archive.read(name) for name in archive.namelist()}
        chosen = random.choice([name for name in members if "theme" not in name])
        for name, member in members.items():
            copy.writestr(zipfile.ZipInfo(name), mutation(member, random) if name == chosen else member)
    return changed.getvalue()
