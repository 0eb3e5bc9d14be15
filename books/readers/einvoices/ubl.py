"""Invoices and credit notes in UBL 2, also inside the envelope that a delivery network puts round them."""

from books.export import Export, ReadOptions, SourceFile
from books.readers.einvoices.invoice import Invoice, Totals, add_invoice, in_currency, side_of
from books.readers.markup import Element, line_of, records, root_name, text, texts_at
from books.readers.reading import Reading

TITLE = "UBL invoices"

_TYPE_CODES = {"Invoice": "380", "CreditNote": "381"}  # By document, where it states none.
_NAMES = ("PartyName/Name", "RegistrationName", "Contact/Name", "FirstName", "FamilyName", "HolderName")
_DETAILS = (
    *("StreetName", "AdditionalStreetName", "CityName", "PostalZone", "Line", "Postbox", "Department"),
    *("Telephone", "Telefax", "ElectronicMail", "WebsiteURI", "EndpointID", "CompanyID", "BuyerReference"),
    *("PrimaryAccountNumberID", "SupplierAssignedAccountID", "CustomerAssignedAccountID"),
)
_IDENTIFIED = (
    *("PartyIdentification", "PayeeFinancialAccount", "PayerFinancialAccount", "FinancialInstitutionBranch"),
    *("FinancialInstitution", "PaymentMandate", "DeliveryLocation"),
)


def recognises(source: SourceFile) -> bool:
    is_document = root_name(source) in (*_TYPE_CODES, "StandardBusinessDocument")
    return is_document and "urn:oasis:names:specification:ubl" in source.head


def read(source: SourceFile, options: ReadOptions) -> Export:
    reading, side = Reading(source, options), side_of(source, options)
    for document in records(source, _TYPE_CODES):
        add_invoice(reading, _invoice(document), side)
        reading.name("party", *(name.text for path in _NAMES for name in document.iterfind(f".//{path}")))
        reading.name("detail", *texts_at(document, *_DETAILS))
        reading.name("detail", *(text(thing, part) for thing in document.iter(*_IDENTIFIED) for part in ("ID", "Name")))
    return reading.export("ubl")


def _invoice(document: Element) -> Invoice:
    def total(name: str) -> Element | None:
        return document.find(f"LegalMonetaryTotal/{name}Amount")

    def name(role: str) -> str | None:
        return text(
            document.find(f"Accounting{role}Party/Party"), "PartyLegalEntity/RegistrationName", "PartyName/Name"
        )

    kind, currency = document.tag, text(document, "DocumentCurrencyCode")
    return Invoice(
        line=line_of(document),
        number=text(document, "ID"),
        type_code=text(document, "InvoiceTypeCode") or _TYPE_CODES[kind],
        date=text(document, "IssueDate"),
        due_date=text(document, "DueDate", "PaymentMeans/PaymentDueDate"),
        currency=currency,
        seller=name("Supplier"),
        buyer=name("Customer"),
        items=[item.text for item in document.iterfind(f"{kind}Line/Item/Name")],
        line_amounts=document.findall(f"{kind}Line/LineExtensionAmount"),
        totals=Totals(
            lines=total("LineExtension"),
            allowances=total("AllowanceTotal"),
            charges=total("ChargeTotal"),
            net=total("TaxExclusive"),
            tax=in_currency(document.findall("TaxTotal/TaxAmount"), currency),
            gross=total("TaxInclusive"),
            rounding=total("PayableRounding"),
            prepaid=total("Prepaid"),
            due=total("Payable"),
        ),
    )
