"""An experiment's conf file: where its data is, and its grids."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.experiments import clause_grids, function_grids, learner_grid
from clausefunc.experiments.grid import Grid
from clausefunc.reading.paths import File, find_files
from clausefunc.settings import build
from clausefunc.storage import Storage, normalise

KINDS: Mapping[str, type[Grid]] = {
    "windows": clause_grids.WindowGrid,
    "ends-after-starts": clause_grids.EndsAfterStartsGrid,
    "clause-baseline": clause_grids.BaselineGrid,
    "trees": function_grids.TreeGrid,
    "learner": learner_grid.LearnerGrid,
}
TRAIN = "train"


@dataclass(frozen=True)
class _File:
    corpus: list[dict[str, list[str]]]
    grid: list[dict[str, Any]]


class Experiment(NamedTuple):
    name: str
    grids: list[Grid]
    splits: dict[str, list[File]]


def load_experiment(path: str, data: str, storage: Storage) -> Experiment:
    content = storage.read(normalise(path))
    if content is None:
        raise UsageError(f"{path} does not exist; `clausefunc starter DIR` writes the usual files")
    try:
        file = build(_File, tomllib.loads(content.decode("utf-8-sig")), path)
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    grids = [_grid(values, f"{path}, grid {n}") for n, values in enumerate(file.grid, 1)]
    if len({grid.title for grid in grids}) < len(grids):
        raise UsageError(f"{path}: two grids have the same title")
    wanted = [TRAIN, *(split for grid in grids for split in grid.test)]
    if missing := {split for split in wanted for corpus in file.corpus if split not in corpus}:
        raise UsageError(f"{path}: a [[corpus]] lacks the split {', '.join(sorted(missing))}")
    for corpus in file.corpus:
        splits = {split: _files(corpus[split], normalise(data), storage) for split in wanted}
        if all(splits.values()):
            return Experiment(PurePosixPath(path).stem, grids, splits)
    expected = " or ".join(corpus[TRAIN][0] for corpus in file.corpus)
    raise ClausefuncError(f"{data} lacks the data of {path}: {expected}, and the splits to test on")


def _grid(values: dict[str, Any], where: str) -> Grid:
    kind = KINDS.get(values.pop("kind", ""))
    if kind is None:
        raise UsageError(f"{where}: kind must be one of {', '.join(KINDS)}")
    return build(kind, values, where)


def _files(patterns: list[str], data: str, storage: Storage) -> list[File]:
    files: list[File] = []
    for pattern in patterns:
        with suppress(ClausefuncError):  # it matches nothing
            files += find_files([f"{data}/{pattern}"], storage)
    return list(dict.fromkeys(files))
