"""Presidio alone, as the baseline: every recogniser that it has for English, and a spaCy model."""

import os
from collections.abc import Sequence
from pathlib import Path

from benchmarks.privacy.trials import Hide

_TOKEN = " TEXT_0000000000000000 "


def presidio(model: Path) -> Hide:
    """It looks for organisations too, which by default it ignores. Dates are left, as tieout leaves them."""
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine
    from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine

    ignored = ["CARDINAL", "DATE", "LANGUAGE", "LAW", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"]
    named = dict.fromkeys(["ORG", "PRODUCT", "EVENT", "WORK_OF_ART"], "ORGANIZATION")
    entities = named | dict.fromkeys(["GPE", "LOC", "FAC"], "LOCATION") | {"PERSON": "PERSON", "NORP": "NRP"}
    engine = SpacyNlpEngine(
        [{"lang_code": "en", "model_name": str(model)}],
        NerModelConfiguration(labels_to_ignore=ignored, model_to_presidio_entity_mapping=entities),
    )
    analyser = BatchAnalyzerEngine(AnalyzerEngine(nlp_engine=engine))

    def hide(texts: Sequence[str]) -> list[str]:
        hidden = []
        for text, found in zip(texts, analyser.analyze_iterator(texts, "en", batch_size=256), strict=True):
            covered = {at for each in found if each.entity_type != "DATE_TIME" for at in range(each.start, each.end)}
            hidden.append("".join(_TOKEN if at in covered else letter for at, letter in enumerate(text)))
        return hidden

    return hide
