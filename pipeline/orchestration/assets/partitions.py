"""The partitions. Their keys reach Dagster's logs, so they hold only tokens, months and labels."""

import dagster as dg

OPERATOR_MONTHS = dg.DynamicPartitionsDefinition(name="operator_months")
TRANCHES = dg.DynamicPartitionsDefinition(name="tranches")


def month_key(token: str, period: str) -> str:
    return f"{token}/{period}"


def token_in(key: str) -> str:
    return key.partition("/")[0]


def period_in(key: str) -> str:
    return key.partition("/")[2]
