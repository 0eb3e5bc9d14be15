"""The scan layers. A new layer is a module, and a line here."""

from leak_audit.layers.hit import Layer
from leak_audit.layers.known_originals import KnownOriginals
from leak_audit.layers.presidio import Presidio
from leak_audit.layers.unknown_words import UnknownWords
from leak_audit.originals import Originals


def layers(originals: Originals) -> list[Layer]:
    return [
        KnownOriginals(originals),
        UnknownWords(),
        Presidio(),
    ]


LAYER_NAMES = tuple(layer.name for layer in layers(Originals()))
