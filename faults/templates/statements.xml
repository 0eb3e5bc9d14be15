<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">
<BkToCstmrStmt>
<GrpHdr><MsgId>{{ terms.period_end }}</MsgId><CreDtTm>{{ terms.period_end }}T23:59:00</CreDtTm></GrpHdr>
{% for statement in statements %}
<Stmt>
<Id>{{ statement.number }}</Id>
<CreDtTm>{{ terms.period_end }}T23:59:00</CreDtTm>
<FrToDt><FrDtTm>{{ terms.period_start }}T00:00:00</FrDtTm><ToDtTm>{{ terms.period_end }}T23:59:00</ToDtTm></FrToDt>
<Acct><Id><Othr><Id>{{ statement.number }}</Id></Othr></Id><Ccy>{{ terms.currency }}</Ccy>{% if statement.account | length <= 70 %}<Nm>{{ statement.account }}</Nm>{% endif %}</Acct>
{% for code, cents, date in [("OPBD", statement.opening, terms.period_start), ("CLBD", statement.closing, terms.period_end)] %}
<Bal><Tp><CdOrPrtry><Cd>{{ code }}</Cd></CdOrPrtry></Tp><Amt Ccy="{{ terms.currency }}">{{ money(cents) }}</Amt><CdtDbtInd>{{ "DBIT" if cents < 0 else "CRDT" }}</CdtDbtInd><Dt><Dt>{{ date }}</Dt></Dt></Bal>
{% endfor %}
{% for line_id, date, cents, description in statement.entries %}
<Ntry><NtryRef>{{ line_id }}</NtryRef><Amt Ccy="{{ terms.currency }}">{{ money(cents) }}</Amt><CdtDbtInd>{{ "DBIT" if cents < 0 else "CRDT" }}</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>{{ date }}</Dt></BookgDt><BkTxCd/><AddtlNtryInf>{{ description }}</AddtlNtryInf></Ntry>
{% endfor %}
</Stmt>
{% endfor %}
</BkToCstmrStmt>
</Document>
