"""Cross Industry Invoices, which is also the XML of Factur-X, ZUGFeRD 2 and XRechnung."""

from books.export import Export, ReadOptions, SourceFile
from books.readers.einvoices.invoice import Invoice, Totals, add_invoice, in_currency, side_of
from books.readers.markup import Element, line_of, records, root_name, text, texts_at
from books.readers.reading import Reading

TITLE = "CII invoices"

_ROOT = "CrossIndustryInvoice"
_TRADE = "SupplyChainTradeTransaction"
_SETTLEMENT = f"{_TRADE}/ApplicableHeaderTradeSettlement"
_NAMES = ("PersonName", "TradingBusinessName", "AccountName", "CardholderName")
_DETAILS = (
    *("LineOne", "LineTwo", "LineThree", "CityName", "PostcodeCode", "DepartmentName", "CompleteNumber", "URIID"),
    *("IBANID", "ProprietaryID", "BICID", "CreditorReferenceID", "DirectDebitMandateID", "BuyerReference"),
)


def recognises(source: SourceFile) -> bool:
    return root_name(source) == _ROOT


def read(source: SourceFile, options: ReadOptions) -> Export:
    reading, side = Reading(source, options), side_of(source, options)
    for document in records(source, {_ROOT}):
        add_invoice(reading, _invoice(document), side)
        for holder in (each for each in document.iter("{*}*") if each.tag.endswith(("TradeParty", "FinancialCard"))):
            reading.name("party", text(holder, "Name"))
            reading.name("detail", *texts_at(holder, "ID", "GlobalID"))
        reading.name("party", *texts_at(document, *_NAMES))
        reading.name("detail", *texts_at(document, *_DETAILS))
    return reading.export("cii")


def _invoice(document: Element) -> Invoice:
    sums = f"{_SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation"
    currency = text(document, f"{_SETTLEMENT}/InvoiceCurrencyCode")

    def total(name: str) -> Element | None:
        return in_currency(document.findall(f"{sums}/{name}Amount"), currency)

    lines = [
        line
        for line in document.iterfind(f"{_TRADE}/IncludedSupplyChainTradeLineItem")
        if text(line, "AssociatedDocumentLineDocument/LineStatusReasonCode") not in ("GROUP", "INFORMATION")
    ]
    return Invoice(
        line=line_of(document),
        number=text(document, "ExchangedDocument/ID"),
        type_code=text(document, "ExchangedDocument/TypeCode"),
        date=text(document, "ExchangedDocument/IssueDateTime/DateTimeString"),
        due_date=text(document, f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString"),
        currency=currency,
        seller=text(document, f"{_TRADE}/ApplicableHeaderTradeAgreement/SellerTradeParty/Name"),
        buyer=text(document, f"{_TRADE}/ApplicableHeaderTradeAgreement/BuyerTradeParty/Name"),
        items=[text(line, "SpecifiedTradeProduct/Name") for line in lines],
        line_amounts=[amount for line in lines for amount in line.iter("LineTotalAmount")],
        totals=Totals(
            lines=total("LineTotal"),
            allowances=total("AllowanceTotal"),
            charges=total("ChargeTotal"),
            net=total("TaxBasisTotal"),
            tax=total("TaxTotal"),
            gross=total("GrandTotal"),
            rounding=total("Rounding"),
            prepaid=total("TotalPrepaid"),
            due=total("DuePayable"),
        ),
    )
