"""Invented leaks, set in real delivered strings. A reviewer who clears one was not reading."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from books.vocabulary import words_of
from leak_audit.known.inert import TOKEN

_LOCALES = {"en": "en_US", "de": "de_DE", "fr": "fr_FR", "nl": "nl_NL", "sv": "sv_SE", "no": "no_NO"}
_HIDDEN = re.compile(f"{TOKEN.pattern}|…")  # A full close prints an ellipsis for hidden words.
_FIRMS = {"en": "Ltd", "de": "GmbH", "fr": "SARL", "nl": "BV", "sv": "AB", "no": "AS"}


def invented_names(languages: Sequence[str], is_innocent: Callable[[str], bool], random: Random) -> Iterator[str]:
    """Each names a person or a firm by two words, neither of which could pass for anything else."""
    from faker import Faker  # It takes a while to load, and builds have no use for it.

    fakes = {language: Faker(_LOCALES[language]) for language in sorted(set(languages))}
    for fake in fakes.values():
        fake.seed_instance(random.getrandbits(64))
    while True:
        language = random.choice(list(fakes))
        first, last, other = fakes[language].first_name(), fakes[language].last_name(), fakes[language].last_name()
        if not any(map(is_innocent, words_of(f"{first} {last} {other}"))):
            name = random.choice(
                [f"{first} {last}"] * 3 + [f"{last}, {first}", f"{last} & {other} {_FIRMS[language]}"],
            )
            yield random.choice([name, name, name.upper(), name.lower()])


def decoy(host: str, name: str, display_names: Sequence[str] = ()) -> str:
    """The name stands where a token did, as it would had the rewriting missed it.

    In a display name one word of it takes the place of the coined one, so that its shape tells nothing.
    """
    if coined := display_names and re.search(rf"(?<![^\W\d_]){display_names[0]}(?![^\W\d_])", host, re.IGNORECASE):
        word = max(words_of(name), key=len)
        return host[: coined.start()] + (word.upper() if coined[0].isupper() else word.title()) + host[coined.end() :]
    if host.isupper():
        name = name.upper()
    return _HIDDEN.sub(lambda _: name, host, count=1) if _HIDDEN.search(host) else f"{host} {name}".strip()
