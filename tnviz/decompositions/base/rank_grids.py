"""Rising whole numbers, closer together where they are small."""


def rank_grid(top: int, count: int) -> list[int]:
    """List at most `count` numbers from 1 to `top`: consecutive at first, then geometric."""
    numbers = [1]
    while numbers[-1] < top:
        ratio = (top / numbers[-1]) ** (1 / (count - len(numbers)))
        numbers.append(max(numbers[-1] + 1, round(numbers[-1] * ratio)))
    return numbers
