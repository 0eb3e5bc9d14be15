"""What a workspace has on record: operators, candidates, reviews, releases, customers and deliveries."""
