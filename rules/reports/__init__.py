"""Reports on a corpus's runs and review, and the tables and charts that they are made of."""
