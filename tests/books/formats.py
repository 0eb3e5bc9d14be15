"""Writes small books and statements in every format, apart from the readers. Every name here is invented."""

import csv
import datetime
import io
import zipfile
from decimal import Decimal
from html import escape

import openpyxl
import polars as pl
from openpyxl.writer.excel import ExcelWriter

DAY = datetime.date(2024, 1, 31)
IBAN = "NL02TEST0123456789"
# A voucher is a date, a memo, and accounts with their cents. An entry is a date, a description and cents.
VOUCHERS = [
    (DAY, "Rent", [("6300", 123450), ("1920", -123450)]),
    (DAY.replace(day=15, month=2), "Sale", [("1920", 12500), ("3000", -10000), ("2700", -2500)]),
]
ENTRIES = [(DAY, "Rent", -123450), (DAY.replace(day=15, month=2), "Sale", 12500)]
OPENING = 500000


def saved(written):
    return written if isinstance(written, bytes) else written.encode()


def amount(cents, mark="."):
    return f"{Decimal(cents).scaleb(-2):f}".replace(".", mark)


def sides(cents, mark="."):
    return [amount(cents, mark), ""] if cents >= 0 else ["", amount(-cents, mark)]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(*sheets, creator="Ysolde Brandvik"):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.properties.creator = creator
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    # `book.save` would write the time, and the length of the file would change with it.
    book.properties.created = book.properties.modified = datetime.datetime(2024, 1, 1)
    ExcelWriter(book, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED)).save()
    return data.getvalue()


def lines(vouchers):
    return [
        (n, day, memo, account, cents) for n, (day, memo, posts) in enumerate(vouchers, 1) for account, cents in posts
    ]


def xlsx(vouchers):
    rows = [[n, day, account, memo, cents / 100] for n, day, memo, account, cents in lines(vouchers)]
    return workbook([["Voucher", "Date", "Account", "Memo", "Amount"], *rows])


def parquet(vouchers):
    data = io.BytesIO()
    frame = pl.DataFrame(lines(vouchers), ["voucher", "date", "memo", "account", "amount"], orient="row")
    frame.with_columns(pl.col("amount") * 0.01).write_parquet(data)
    return data.getvalue()


def quickbooks(vouchers):
    rows = [["Journal"], ["Zephrine Works"], ["All Dates"], []]
    rows.append(
        ["", "Transaction date", "Transaction type", "Num", "Name", "Memo/Description", "Full name", "Debit", "Credit"]
    )
    for n, (day, memo, posts) in enumerate(vouchers):
        rows += [[n], *(["", day, "Journal Entry", "", "", memo, account, *sides(c)] for account, c in posts)]
        rows.append([f"Total for {n}", *[""] * 6, *[f"${amount(sum(c for _, c in posts if c > 0))}"] * 2])
    return delimited(rows)


def xero(vouchers):
    rows = [[f"{day:%d %b %Y}", n, a, f"Name {a}", memo, *sides(c)] for n, day, memo, a, c in lines(vouchers)]
    header = ["Date", "Journal ID", "Account Code", "Account", "Description", "Debit", "Credit"]
    return delimited([["Journal Report"], ["Zephrine Works"], [], header, *rows])


def gnucash(vouchers):
    rows = [["Date", "Transaction ID", "Description", "Memo", "Full Account Name", "Amount Num.", "Value Num."]]
    return delimited(
        rows + [[d, f"id{n}", "Orsolt", memo, a, amount(c), amount(c)] for n, d, memo, a, c in lines(vouchers)]
    )


def aicpa(vouchers):
    header = "Journal_ID,Effective_Date,GL_Account_Number,JE_Line_Description,Amount,Amount_Credit_Debit_Indicator"
    rows = [[n, f"{d:%Y%m%d}", a, memo, amount(abs(c)), "CD"[c >= 0]] for n, d, memo, a, c in lines(vouchers)]
    return delimited([header.split(","), *rows])


FEC_HEADER = (
    "JournalCode|JournalLib|EcritureNum|EcritureDate|CompteNum|CompteLib|CompAuxNum|CompAuxLib|PieceRef|PieceDate|"
    "EcritureLib|Debit|Credit|EcritureLet|DateLet|ValidDate|Montantdevise|Idevise\n"
)


def fec(vouchers, written=lambda cents: sides(cents, ",")):
    row = "OD|Divers|{0}|{1:%Y%m%d}|{3}|Compte|||P{0}|{1:%Y%m%d}|{2}|{5}|{6}|||{1:%Y%m%d}||\n"
    return FEC_HEADER + "".join(row.format(*line, *written(line[4])) for line in lines(vouchers))


def fec_with_sens(vouchers):
    text = fec(vouchers, lambda cents: [amount(abs(cents), ","), "CD"[cents >= 0]])
    return text.replace("Debit|Credit", "Montant|Sens", 1)


DATEV_HEADER = (
    '"EXTF";700;21;"Buchungsstapel";9;;;"RE";"Ysolde";"";1001;456;{start};4;{start};;"";"";1;;0;"EUR"\n'
    "Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;WKZ Umsatz;Basisumsatz;Konto;Gegenkonto (ohne BU-Schlüssel);"
    "BU-Schlüssel;Belegdatum;Buchungstext\n"
)


def datev(vouchers):
    """Each line is booked against a clearing account."""
    rows = [
        [amount(abs(c), ","), "HS"[c >= 0], "", "", a, 1590, "", f"{d:%d%m}", m] for _, d, m, a, c in lines(vouchers)
    ]
    return DATEV_HEADER.format(start="20240101") + delimited(rows, ";")


def iif(vouchers):
    rows = [["!TRNS", "DATE", "ACCNT", "AMOUNT", "MEMO"], ["!SPL", "DATE", "ACCNT", "AMOUNT", "MEMO"], ["!ENDTRNS"]]
    for day, memo, posts in vouchers:
        rows += [["SPL" if n else "TRNS", f"{day:%m/%d/%Y}", a, amount(c), memo] for n, (a, c) in enumerate(posts)]
        rows.append(["ENDTRNS"])
    return delimited(rows, "\t")


def sie(vouchers, head=""):
    text = f'#FLAGGA 0\n#SIETYP 4\n#FNAMN "Zephrine AB"\n{head}'
    for n, (day, memo, posts) in enumerate(vouchers, 1):
        quoted = memo.replace('"', '\\"')
        text += f'#VER A {n} {day:%Y%m%d} "{quoted}"\n{{\n'
        text += "".join(f"  #TRANS {account} {{}} {amount(cents)}\n" for account, cents in posts) + "}\n"
    return text


def tags(**fields):
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in fields.items())


def xaf(vouchers, company="", line=""):
    total, text = amount(sum(cents for *_, cents in lines(vouchers) if cents > 0)), ""
    for n, (day, memo, posts) in enumerate(vouchers, 1):
        rows = (tags(accID=a, desc=escape(memo), amnt=amount(abs(c)), amntTp="CD"[c >= 0]) + line for a, c in posts)
        text += tags(transaction=tags(nr=n, trDt=day) + "".join(tags(trLine=row) for row in rows)) + "\n"
    header = tags(startDate="2024-01-01", endDate="2024-12-31", curCode="EUR")
    entries = tags(totalDebit=total, totalCredit=total, journal=tags(jrnID="M") + text)
    body = tags(header=header, company=tags(companyName="Zephrine BV") + company + tags(transactions=entries))
    return f'<?xml version="1.0"?>\n<auditfile xmlns="http://www.auditfiles.nl/XAF/3.2">{body}</auditfile>\n'


def saft(vouchers, master="", line=""):
    total, text = amount(sum(cents for *_, cents in lines(vouchers) if cents > 0)), ""
    for n, (day, memo, posts) in enumerate(vouchers, 1):
        rows = (
            tags(AccountID=a, **{"DebitAmount" if c >= 0 else "CreditAmount": tags(Amount=amount(abs(c)))}) + line
            for a, c in posts
        )
        head = tags(TransactionID=n, TransactionDate=day, Description=escape(memo))
        text += tags(Transaction=head + "".join(tags(Line=row) for row in rows)) + "\n"
    header = tags(AuditFileCountry="NO", Company=tags(Name="Zephrine AS"), DefaultCurrencyCode="NOK")
    entries = tags(TotalDebit=total, TotalCredit=total, Journal=tags(JournalID="M") + text)
    return tags(AuditFile=tags(Header=header, MasterFiles=master, GeneralLedgerEntries=entries))


def closing(entries, opening):
    return opening + sum(cents for *_, cents in entries)


def camt_amount(cents):
    return f'<Amt Ccy="EUR">{amount(abs(cents))}</Amt>' + tags(CdtDbtInd="CRDT" if cents >= 0 else "DBIT")


def camt(entries, opening=OPENING, more="", version=2):
    balances = [("OPBD", opening, entries[0][0]), ("CLBD", closing(entries, opening), entries[-1][0])]
    text = tags(Acct=tags(Id=tags(IBAN=IBAN), Ownr=tags(Nm="Zephrine Works")))
    for code, cents, day in balances:
        text += tags(Bal=tags(Tp=tags(CdOrPrtry=tags(Cd=code))) + camt_amount(cents) + tags(Dt=tags(Dt=day))) + "\n"
    for day, memo, cents in entries:
        status = tags(Sts="BOOK" if version < 7 else tags(Cd="BOOK"))
        text += (
            tags(Ntry=camt_amount(cents) + status + tags(BookgDt=tags(Dt=day), AddtlNtryInf=escape(memo)) + more) + "\n"
        )
    namespace = f"urn:iso:std:iso:20022:tech:xsd:camt.053.001.0{version}"
    return f'<Document xmlns="{namespace}">{tags(BkToCstmrStmt=tags(Stmt=text))}</Document>'


def bai2(entries, opening=OPENING):
    end, count = closing(entries, opening), len(entries)
    total = opening + end + sum(abs(cents) for *_, cents in entries)
    text = f"01,BANK,US,240101,0000,1,,,2/\n02,US,BANK,1,{entries[-1][0]:%y%m%d},,EUR,2/\n"
    text += f"03,0123456789,,010,{opening},,,015,{end},,/\n"
    text += "".join(f"16,{399 if c >= 0 else 699},{abs(c)},V,{day:%y%m%d},,,,{memo}\n" for day, memo, c in entries)
    return text + f"49,{total},{count + 2}/\n98,{total},1,{count + 4}/\n99,{total},1,{count + 6}/\n"


def mt940(entries, opening=OPENING):
    def signed(cents, between):
        return f"{'DC'[cents >= 0]}{between}{amount(abs(cents), ',')}"

    text = f":20:1\n:25:{IBAN}\n:28C:1\n:60F:{signed(opening, f'{entries[0][0]:%y%m%d}EUR')}\n"
    text += "".join(f":61:{day:%y%m%d}{signed(cents, '')}NTRFNONREF\n:86:{memo}\n" for day, memo, cents in entries)
    return text + f":62F:{signed(closing(entries, opening), f'{entries[-1][0]:%y%m%d}EUR')}\n-\n"


def ofx(entries):
    rows = "".join(
        f"<STMTTRN>\n<DTPOSTED>{day:%Y%m%d}120000[-5:EST]\n<TRNAMT>{amount(cents)}\n<FITID>1\n<MEMO>{escape(memo)}\n</STMTTRN>\n"
        for day, memo, cents in entries
    )
    account = "<CURDEF>EUR\n<BANKACCTFROM>\n<ACCTID>0123456789\n</BANKACCTFROM>\n"
    return f"OFXHEADER:100\n\n<OFX>\n<STMTRS>\n{account}<BANKTRANLIST>\n{rows}</BANKTRANLIST>\n</STMTRS>\n</OFX>\n"


def bank_table(entries, opening=OPENING):
    rows = [
        [day, memo, amount(c), amount(closing(entries[:n], opening))] for n, (day, memo, c) in enumerate(entries, 1)
    ]
    return delimited([["Date", "Description", "Amount", "Balance"], *rows])


LEDGERS = [xlsx, parquet, quickbooks, xero, gnucash, aicpa, fec, fec_with_sens, datev, iif, sie, xaf, saft]
STATEMENTS = [camt, bai2, mt940, ofx, bank_table]
