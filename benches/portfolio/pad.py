"""Pads Mizar problems with the formulas of their neighbours, as a library or a hammer would."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Problem = dict[str, str]


def formulas(path: Path) -> Problem:
    """Each formula's line, by its name."""
    return {line[4 : line.index(",")]: line for line in path.read_text().splitlines() if line}


class Library:
    def __init__(self, paths: list[Path]) -> None:
        self.problems = {path: formulas(path) for path in paths}
        self.articles: dict[str, list[Path]] = defaultdict(list)
        self.users: dict[str, list[Path]] = defaultdict(list)
        for path, problem in self.problems.items():
            self.articles[path.stem.partition("_")[2]].append(path)
            for name in problem:
                self.users[name].append(path)

    def neighbours(self, path: Path, rng: random.Random) -> Iterator[Path]:
        """Those of the same article, mixed with ever more distant ones that share a premise."""
        reached, article = [path], self.articles[path.stem.partition("_")[2]]
        for _ in range(100_000):
            name = rng.choice(list(self.problems[rng.choice(reached)]))
            source = rng.choices([article, self.users[name], None], [10, 20, 1])[0]
            reached.append(rng.choice(source or self.articles[rng.choice(list(self.articles))]))
            yield reached[-1]
        raise SystemExit("the list has too few formulas for so many premises")

    def pad(self, path: Path, size: int, rng: random.Random) -> list[str]:
        """Skips the neighbours that use the conjecture, and so come after it."""
        lines, neighbours = dict(self.problems[path]), self.neighbours(path, rng)
        while len(lines) <= size:
            other = self.problems[next(neighbours)]
            if path.stem not in other:
                facts = {
                    name: it.replace(", conjecture,", ", axiom,") for name, it in other.items()
                }
                lines = facts | lines
        return rng.sample(list(lines.values()), len(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="problems with one formula a line")
    parser.add_argument("folder", type=Path, help="where to write the padded problems")
    parser.add_argument("--premises", type=int, required=True, help="at least")
    parser.add_argument("--count", type=int, required=True)
    arguments = parser.parse_args()

    paths = [arguments.list.parent / line for line in arguments.list.read_text().split()]
    library, rng = Library(paths), random.Random(arguments.premises)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for path in rng.sample(paths, arguments.count):
        lines = library.pad(path, arguments.premises, rng)
        (arguments.folder / path.name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
