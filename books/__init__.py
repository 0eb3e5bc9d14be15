"""An operator's books: the canonical tables, the readers that fill them, and the contracts that they keep."""

import moved_names

moved_names.install(__name__)
