"""Numbers in messages."""


def counted(count: int, noun: str) -> str:
    """Such as "1 rule" or "1,200 rules"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
