"""Invented leaks, set in real delivered strings. A reviewer who clears one was not reading."""

from collections.abc import Collection, Sequence
from random import Random

from faker import Faker

from books.vocabulary import vocabulary, words_of
from leak_audit.fixed import TOKEN


def decoys(count: int, hosts: Sequence[str], delivered_words: Collection[str], random: Random) -> list[str]:
    """Each names a person by two words that are neither vocabulary nor anywhere in the tranche."""
    fake = Faker("en_US")
    fake.seed_instance(random.getrandbits(64))
    made: list[str] = []
    while len(made) < count:
        first, last = fake.first_name(), fake.last_name()
        if any(word in delivered_words or word in vocabulary().anywhere for word in words_of(f"{first} {last}")):
            continue
        leak = random.choice(
            [f"{first} {last}", f"{first} {last}".upper(), f"{last}, {first}", f"{first}.{last}@example.com".lower()]
        )
        host = random.choice(hosts) if hosts else ""
        made.append(TOKEN.sub(leak, host, count=1) if TOKEN.search(host) else f"{host} {leak}".strip())
    return made
