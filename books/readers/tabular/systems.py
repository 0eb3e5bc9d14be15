"""The reader of each format in `data/systems.toml`."""

from collections.abc import Callable

from books.export import Export
from books.readers.tabular.general_ledgers import (
    business_central,
    erpnext,
    netsuite,
    odoo,
    sage,
    sap,
    wave,
    xero_accounts,
    zoho,
)
from books.readers.tabular.payments import paypal, stripe
from books.readers.tabular.rows import Rows

READERS: dict[str, Callable[[Rows], Export]] = {
    "business-central": business_central.read,
    "erpnext": erpnext.read,
    "netsuite": netsuite.read,
    "odoo": odoo.read,
    "sage-50": sage.read,
    "sap": sap.read,
    "wave": wave.read,
    "xero-account-transactions": xero_accounts.read,
    "zoho-books": zoho.read,
    "paypal": paypal.read,
    "stripe": stripe.read,
}
