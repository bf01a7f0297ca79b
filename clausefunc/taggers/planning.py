"""Choosing the steps that lead from what the input has to what the output wants."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from clausefunc.syntax.batch import Batch

Annotation = Literal["pos", "chunks", "trees", "tags", "clauses"]


@dataclass(frozen=True, eq=False)
class Step:
    run: Callable[[Batch], Batch]
    gives: tuple[Annotation, ...]
    needs: tuple[Annotation, ...] = ()
    overwrites: tuple[Annotation, ...] = ()  # so the step is of no use on input that has these
    model_ids: Callable[[], Iterable[str]] = tuple  # called late, as it loads the models


def plan(
    steps: Sequence[Step], has: Collection[Annotation], wants: Iterable[Annotation]
) -> list[Step]:
    """Each missing annotation comes from the first usable step that gives it, after its needs."""
    usable = [step for step in steps if not {*step.overwrites} & {*has}]
    planned: list[Step] = []

    def provide(annotation: Annotation) -> None:
        if annotation in has:
            return
        step = next(step for step in usable if annotation in step.gives)
        if step not in planned:
            for need in step.needs:
                provide(need)
            planned.append(step)

    for annotation in wants:
        provide(annotation)
    return planned
