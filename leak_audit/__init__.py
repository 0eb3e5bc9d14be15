"""Scans delivered bytes for leaks, and puts what survives before a person. It never imports `deid`."""

import moved_names

moved_names.install(__name__)
