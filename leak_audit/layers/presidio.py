"""Presidio's pattern recognisers and checksums. No model is loaded, and nothing is fetched."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from leak_audit.layers.hit import Hit

_RECOGNISERS = (
    "CreditCardRecognizer",
    "CryptoRecognizer",
    "EmailRecognizer",
    "IbanRecognizer",
    "IpRecognizer",
    "NhsRecognizer",
    "PhoneRecognizer",
    "UkNinoRecognizer",
    "UrlRecognizer",
    "UsItinRecognizer",
    "UsSsnRecognizer",
)
_FLAG_SCORE, _BLOCK_SCORE = 0.35, 0.5
# Each recogniser needs one of these, and most strings have none.
_WORTH_ASKING = re.compile(r"(?:\d\D*){4}|@|\w[.:]\w*[.:]|[a-zA-Z0-9]\.[a-zA-Z]")


class Presidio:
    name = "presidio"

    def hits(self, text: str, raw: bool) -> Iterator[Hit]:
        if not raw and _WORTH_ASKING.search(text):
            for found in _analyser().analyze(text, language="en", score_threshold=_FLAG_SCORE):
                yield Hit(f"looks like {found.entity_type}", blocking=found.score >= _BLOCK_SCORE)


@cache
def _analyser() -> Any:
    # The email recogniser would fetch the public suffix list. With no address, it uses the copy that it ships.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import AnalyzerEngine, RecognizerRegistry, predefined_recognizers
    from presidio_analyzer.nlp_engine import NoOpNlpEngine

    registry = RecognizerRegistry([getattr(predefined_recognizers, name)() for name in _RECOGNISERS])
    return AnalyzerEngine(registry=registry, nlp_engine=NoOpNlpEngine([{"lang_code": "en", "model_name": ""}]))
