"""The delivered schemas, the grader and the sandbox. Copied into each tranche, so it imports no other package here."""

from importlib import import_module
from importlib.util import find_spec

# In a tranche the table of moved names lies inside this folder. In an installation it lies beside it.
import_module(".moved_names" if find_spec(".moved_names", __name__) else "moved_names", __name__).install(__name__)
