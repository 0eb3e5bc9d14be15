"""What a release offers to programs: `python -m tests.released.surface > tests/released/COMMIT.txt` lists it.

A line is a function, a class or a member of one, and then its parameters. `=` marks one with a default, and `*` comes
before those that are given by keyword alone. A list never changes once its commit is released.
"""

import dataclasses
import importlib
import inspect
import pkgutil

PACKAGES = ("books", "deid", "faults", "harness", "leak_audit", "pipeline", "tranches")


def parameters(thing):
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    named = [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    by_place, by_keyword = (
        [p.name + "=" * (p.default is not p.empty) for p in named if (p.kind == p.KEYWORD_ONLY) == keyword]
        for keyword in (False, True)
    )
    return by_place + (["*", *by_keyword] if by_keyword else [])


def members(cls):
    """Its fields, properties and methods, other than those that a library gave it."""
    own = [base for base in cls.__mro__ if base.__module__.partition(".")[0] in PACKAGES]
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    names = {*fields, *getattr(cls, "model_fields", ()), *(name for base in own for name in vars(base))}
    names -= {"model_config", "model_post_init"}
    return {name: getattr(cls, name, None) for name in sorted(names) if not name.startswith("_")}


def surface():
    for package in PACKAGES:
        for found in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
            if found.name.endswith("__main__"):
                continue
            for name, thing in vars(importlib.import_module(found.name)).items():
                if callable(thing) and not name.startswith("_") and getattr(thing, "__module__", "") == found.name:
                    yield [f"{found.name}:{name}", *parameters(thing)]
                    for member, value in members(thing).items() if inspect.isclass(thing) else ():
                        yield [
                            f"{found.name}:{name}.{member}",
                            *(parameters(value) if inspect.isroutine(value) else []),
                        ]


if __name__ == "__main__":
    for line in surface():
        print(*line)
