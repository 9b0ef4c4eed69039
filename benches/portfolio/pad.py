"""Pads Mizar problems with related axioms of other problems, as a hammer or a library would."""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

SYMBOL = re.compile(r"\b[a-z]\w*")


def formulas(path: Path) -> dict[str, str]:
    """Each formula's line, by its name."""
    return {line[4 : line.index(",")]: line for line in path.read_text().splitlines() if line}


def symbols(line: str) -> set[str]:
    return set(SYMBOL.findall(line.split(",", 2)[2]))


class Library:
    def __init__(self, problems: list[Path]) -> None:
        self.axioms: dict[str, str] = {}
        for path in problems:
            self.axioms |= {name: it for name, it in formulas(path).items() if ", axiom," in it}
        self.symbols = {name: symbols(line) for name, line in self.axioms.items()}
        self.users: dict[str, list[str]] = defaultdict(list)
        for name, used in self.symbols.items():
            for symbol in used:
                self.users[symbol].append(name)

    def pad(self, problem: dict[str, str], size: int, rng: random.Random) -> list[str]:
        """Prefers the axioms that bring the fewest new symbols. Never adds the conjecture."""
        known = set().union(*map(symbols, problem.values()))
        related = {name for symbol in known for name in self.users[symbol]} - problem.keys()
        novelty = {it: len(self.symbols[it] - known) + 2 * rng.random() for it in sorted(related)}
        added = sorted(novelty, key=novelty.__getitem__)[: max(0, size - len(problem))]
        lines = [*problem.values(), *(self.axioms[name] for name in added)]
        rng.shuffle(lines)
        return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="problems with one formula a line")
    parser.add_argument("folder", type=Path, help="where to write the padded problems")
    parser.add_argument("--premises", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    arguments = parser.parse_args()

    problems = [arguments.list.parent / line for line in arguments.list.read_text().split()]
    library, rng = Library(problems), random.Random(arguments.premises)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for path in rng.sample(problems, arguments.count):
        lines = library.pad(formulas(path), arguments.premises + 1, rng)
        (arguments.folder / path.name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
