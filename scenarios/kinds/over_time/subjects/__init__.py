"""What several kinds of matter are about: a sale for a term, an asset, a loan, a lease, and cover for one of them."""
