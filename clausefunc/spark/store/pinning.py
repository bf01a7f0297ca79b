"""Which models a night uses: those that the warehouse was tagged with, unless told to retag."""

from dataclasses import replace

from clausefunc.errors import UsageError
from clausefunc.models import bundled
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.taggers.pipeline import BUNDLED_LAYERS, Pipeline
from clausefunc.warehouse.state import State


def choose_models(warehouse: Warehouse, asked: Pipeline, *, retag: bool) -> tuple[Pipeline, State]:
    """The state is the warehouse's own, or the one to save before tagging with other models."""
    state = warehouse.state() or State()
    if retag or not state.generation:
        return asked, replace(
            state,
            generation=state.generation + 1,
            chosen={layer: model.id for layer, model in asked.chosen.items()},
            defaults={layer: bundled(layer).id for layer in BUNDLED_LAYERS},
            keep_tags=asked.keep_tags,
        )
    # A layer that is newer than the warehouse is pinned from tonight on.
    added = {layer: bundled(layer).id for layer in BUNDLED_LAYERS if layer not in state.defaults}
    in_use = added | state.defaults | state.chosen
    others = [model.id for layer, model in asked.chosen.items() if in_use.get(layer) != model.id]
    if others or asked.keep_tags > state.keep_tags:
        raise UsageError(
            f"{warehouse.location} is tagged with {', '.join(in_use.values())}; add --retag to "
            f"tag it anew with {', '.join(others) or '--keep-tags'}"
        )
    return stored_pipeline(warehouse), replace(state, defaults=state.defaults | added)


def stored_pipeline(warehouse: Warehouse) -> Pipeline:
    state = warehouse.state() or State()
    chosen, defaults = (
        {layer: warehouse.model(model_id) for layer, model_id in ids.items()}
        for ids in (state.chosen, state.defaults)
    )
    return Pipeline(chosen, state.keep_tags, defaults)
