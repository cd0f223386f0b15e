"""What pages, the API and commands show of stored evaluations."""
