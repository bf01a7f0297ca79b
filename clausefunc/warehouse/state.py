"""What a warehouse's clausefunc.json holds."""

import json
from dataclasses import asdict, dataclass, field

from clausefunc.errors import ClausefuncError

# Raise FORMAT when a table's columns change, and add a step to spark/store/migrations/.
FORMAT = 2
# Raise ANALYSIS when a release gives other rows for the same input and the same models.
ANALYSIS = 2


@dataclass(frozen=True)
class Forgotten:
    """A document that stays out. The digests know its text again under another id."""

    doc_id: str
    source: str
    id_from: str | None = None  # as in the `documents` table
    digest: int | None = None
    text_digest: int | None = None


@dataclass(frozen=True)
class State:
    format: int = FORMAT  # releases that do not know it keep out
    migrated_to: int = FORMAT  # the format that all tables have reached
    generation: int = 0  # rises with each --retag; a document from an earlier one is out of date
    chosen: dict[str, str] = field(default_factory=dict)  # model ids by layer
    defaults: dict[str, str] = field(default_factory=dict)
    keep_tags: bool = False
    oldest_analysis: int = ANALYSIS  # no document is from an earlier one
    forgotten: tuple[Forgotten, ...] = ()
    erasing: tuple[str, ...] = ()  # the ids that a `forget` has begun to erase
    has_text_in_logs: bool = False  # in the statistics that Delta kept under format 1

    def to_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def from_json(cls, text: bytes, file: str) -> "State":
        try:
            values = json.loads(text)
            if values["format"] > FORMAT:
                raise ClausefuncError(
                    f"{file} has format {values['format']}, and this release reads up to "
                    f"{FORMAT}; upgrade clausefunc"
                )
            if values["format"] == 1:
                values.update(migrated_to=1, oldest_analysis=1, has_text_in_logs=True)
            forgotten = tuple(Forgotten(**each) for each in values.pop("forgotten", ()))
            erasing = tuple(values.pop("erasing", ()))
            return cls(**values, forgotten=forgotten, erasing=erasing)
        except (ValueError, KeyError, TypeError) as error:
            raise ClausefuncError(f"{file} is damaged: {error}") from None
