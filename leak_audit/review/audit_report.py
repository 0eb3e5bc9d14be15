"""The audit report, and the risk that signing accepts. Neither holds any text from the books."""

import json
from importlib.resources import files
from typing import TYPE_CHECKING

from leak_audit.review.signoff import SignOff

if TYPE_CHECKING:
    import jinja2


def risk_statement(unique_vouchers: int, vouchers: int) -> str:
    return _template("risk.txt").render(unique=round(100 * unique_vouchers / max(vouchers, 1)))


def audit_report(sign_off: SignOff, required: int, void: str | None = None) -> dict[str, str]:
    """By file name. `void` says why the sign-off no longer counts."""
    report = sign_off.model_dump(mode="json")
    report |= {"reviewers_required": required, "complete": not void and len(sign_off.signatures) >= required}
    report |= {"void": void}
    return {
        "audit.json": json.dumps(report, indent=1) + "\n",
        "audit.html": _template("audit.html").render(report=report),
    }


def _template(name: str) -> "jinja2.Template":
    import jinja2  # `add` and `status` import this module, and have no use for it.

    environment = jinja2.Environment(autoescape=name.endswith(".html"), undefined=jinja2.StrictUndefined)
    environment.filters["number"] = "{:,}".format
    return environment.from_string(files("leak_audit").joinpath("templates", name).read_text("utf-8"))
