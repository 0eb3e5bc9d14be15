"""The forenames and surnames that the vocabularies are held against: those of all of Faker's locales."""

import importlib
import pkgutil
from functools import cache


@cache
def personal_names(locale: str = "") -> frozenset[str]:
    """In lower case, from the locales whose code starts with `locale`."""
    people, names = importlib.import_module("faker.providers.person"), set[str]()
    for module in pkgutil.iter_modules(people.__path__):
        if module.name.startswith(locale):
            provider = importlib.import_module(f"{people.__name__}.{module.name}").Provider
            for key, listed in vars(provider).items():
                if "names" in key and isinstance(listed, tuple | list | dict):
                    names.update(name.lower() for name in listed if isinstance(name, str))
    return frozenset(names)
