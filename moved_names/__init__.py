"""Keeps every released name importable from the path that it was released at. `names.tsv` says where each is now.

A row holds an old name and a new one. `a.b` is a module, and `a.b:C` is a name in a module. A module that is gone
gets a stand-in, with the names of the module that replaced it. A module that still exists is only told of
the names that left it.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pathlib import Path
from types import ModuleType

_WHOLE = ""  # In place of a name: the module itself.


@cache
def table() -> dict[str, dict[str, str]]:
    """By old module and old name, the new place."""
    moved = defaultdict[str, dict[str, str]](dict)
    for row in Path(__file__).with_name("names.tsv").read_text("utf-8").splitlines():
        old, new = row.split()
        module, _, name = old.partition(":")
        moved[module][name] = new
    return dict(moved)


def install(package: str) -> None:
    """Serves the old names of one package, which calls this as it is imported."""
    sys.meta_path.insert(0, _Finder(package))


def _find(old_module: str, name: str) -> object:
    if name not in table()[old_module]:
        raise AttributeError(f"module {old_module!r} has no attribute {name!r}")
    module, _, path = table()[old_module][name].partition(":")
    return attrgetter(path)(import_module(module)) if path else import_module(module)


class _StandIn(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        """A program that sets a module's limit means the one that the code reads."""
        if name in _names_in(successor := _find(self.__name__, _WHOLE)):
            setattr(successor, name, value)
        super().__setattr__(name, value)


def _names_in(module: object) -> dict[str, object]:
    """Less its own submodules, which have stand-ins of their own."""
    inside = f"{vars(module)['__name__']}."
    names = {name: value for name, value in vars(module).items() if not name.startswith("__")}
    return {name: value for name, value in names.items() if getattr(value, "__name__", None) != inside + name}


class _StandInLoader(SourceFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        moved = {name: _find(self.name, name) for name in table()[self.name]}
        vars(module).update(_names_in(moved.pop(_WHOLE)) | moved)


class _ForwardingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_find, module.__name__)


class _Finder:
    def __init__(self, package: str) -> None:
        self._prefix = f"{package}."

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not name.startswith(self._prefix) or name not in table():
            return None
        if _WHOLE in table()[name]:
            return ModuleSpec(name, _StandInLoader(name, __file__), is_package=True)
        if (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _ForwardingLoader(name, spec.origin)
        return spec
