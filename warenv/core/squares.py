"""What the table calls a square."""


def column_name(x: int) -> str:
    return ("" if x < 26 else chr(ord("A") + x // 26 - 1)) + chr(ord("A") + x % 26)


def square_name(x: int, y: int) -> str:
    """[2, 3] is C4."""
    return f"{column_name(x)}{y + 1}"
