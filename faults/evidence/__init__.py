"""The evidence for a clean month: the operator's own where it was supplied, and otherwise derived from the books.

It carries no voucher ids, and no one source holds a whole voucher. A bank line knows the bank's side, a document the
amount and how it was settled, and the coding rules know the other account.
"""
