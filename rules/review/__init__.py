"""What reviewers are shown: the queue, a rule's evidence and its history. Nothing here writes."""
