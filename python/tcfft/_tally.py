"""What a drop-in ran on tcFFT, and what it passed on."""

from collections import Counter


class Tally:
    """Calls that were `taken`, by function, and `declined`, by function and reason."""

    def __init__(self) -> None:
        self.taken: Counter[str] = Counter()
        self.declined: Counter[tuple[str, str]] = Counter()

    def count(self, function: str, reason: str | None = None) -> None:
        """A call with a reason was declined."""
        if reason is None:
            self.taken[function] += 1
        else:
            self.declined[function, reason] += 1

    def clear(self) -> None:
        self.taken.clear()
        self.declined.clear()

    def __str__(self) -> str:
        lines = [f"{name}: {n} on tcFFT" for name, n in self.taken.items()]
        lines += [
            f"{name}: {n} passed on, since {reason}"
            for (name, reason), n in self.declined.items()
        ]
        return "\n".join(lines) or "no calls"
