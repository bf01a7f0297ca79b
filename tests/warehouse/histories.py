"""A corpus that changes from night to night, and the guarantees that a warehouse of it must keep.

It works out what must be stored from what it wrote, without the readers. Any warehouse will do that
has `night`, `forget`, `contents` and `everything`, as `MemoryStore` does.
"""

import json
import shutil
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import pytest

from clausefunc.errors import UsageError

KINDS = ("text", "with-ids", "numbered", "parts", "numbered-parts", "zip")
_SUFFIXES = {"text": ".txt", "with-ids": ".jsonl", "numbered": ".jsonl", "zip": ".zip"}


@dataclass
class Item:
    kind: str
    records: list = field(default_factory=list)  # pairs of numbers: an id, and a text
    damaged: int | None = None  # the place of the record that cannot be read


class History:
    def __init__(self, folder, warehouse):
        self.folder, self.warehouse = folder, warehouse
        self.items, self.forgotten, self._numbers = {}, set(), count(1)
        self.options = {"text_column": "text", "keep_columns": ("tag",), "source": ""}
        self.is_settled = False  # the warehouse has recorded `options` for all input
        self._expected = {}  # by item: its documents, as they were last written
        self._last_good = {}  # what the last night left, if it was not killed
        self._ever = set()  # all documents that the input has had, as (doc_id's end, text)
        folder.mkdir()
        (folder / "anchor.jsonl").write_text(json.dumps(self._record(0, 0, has_id=True)))

    def add(self, kind, size=3):
        name = f"{next(self._numbers)}{_SUFFIXES.get(kind, '')}"
        records = [(next(self._numbers), next(self._numbers)) for _ in range(size)]
        self.items[name] = Item(kind, records[:1] if kind == "text" else records)
        self.write(name)
        return name

    def edit(self, name, place):
        if records := self.items[name].records:
            key, text = records[place % len(records)]
            if text not in self.forgotten:
                records[place % len(records)] = key, next(self._numbers)
        self.write(name)

    def shorten(self, name):
        del self.items[name].records[:1]
        self.write(name)

    def empty(self, name):
        self.items[name].records.clear()
        self.write(name)

    def corrupt(self, name, place):
        item = self.items[name]
        self.write(name, place % len(item.records) if item.records else None)

    def rename(self, name):
        item = self.items[name]
        if self.forgotten.isdisjoint(text for _, text in item.records):
            self.remove(name)
            self.items[f"r{name}"] = item
            self.write(f"r{name}")

    def remove(self, name):
        path = self.folder / name
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        del self.items[name], self._expected[name]

    def write(self, name, damaged=None):
        """Also mends it, and gives part files new names."""
        item, path = self.items[name], self.folder / name
        item.damaged, has_ids = damaged, "numbered" not in item.kind
        lines = [json.dumps(self._record(*pair, has_id=has_ids)) for pair in item.records]
        texts = [f"Text {text} left." for _, text in item.records]
        if damaged is not None:
            lines[damaged], texts[damaged] = "{broken", "\0\1\2"
        ends = [f"#{key if has_ids else at}" for at, (key, _) in enumerate(item.records, 1)]
        if item.kind == "text":
            path.write_text("".join(texts))
            ends = [""]
        elif item.kind == "zip":
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("empty.txt", "")
                for (key, _), text in zip(item.records, texts, strict=True):
                    archive.writestr(f"{key}.txt", text)
            ends = [f"{end}.txt" for end in ends]
        elif item.kind.endswith("parts"):
            parts = self._write_parts(path, lines)
            ends = ends if has_ids else [f"#{part}#1" for part in parts]
        else:
            path.write_text("".join(line + "\n" for line in lines))
        self._expected[name] = {
            name + end: text for end, (_, text) in zip(ends, item.records, strict=False)
        }
        self._ever |= self._expected[name].items()

    def _write_parts(self, path, lines):
        shutil.rmtree(path, ignore_errors=True)
        job = next(self._numbers)
        parts = [f"day={at % 2}/part-{at:05}-{job}.json" for at in range(len(lines) + 1)]
        for part, line in zip(parts, [*lines, ""], strict=True):
            (path / part).parent.mkdir(exist_ok=True, parents=True)
            (path / part).write_text(line)
        if job % 2:
            (path / "_SUCCESS").touch()
        return parts

    def _record(self, key, text, *, has_id):
        record = {"text": f"Text {text} left.", "title": f"Title {text} left.", "tag": f"t{text}"}
        return {"id": float(key) if text % 2 else key, **record} if has_id else record

    def forget(self, place):
        """One of the documents that are stored as the input has them."""
        today = {pair for documents in self._expected.values() for pair in documents.items()}
        stored = sorted(key for key, pair in self._stored().items() if pair in today)
        if stored and self.is_settled:
            doc_id = stored[place % len(stored)]
            self.forgotten.add(self._stored()[doc_id][1])
            self.warehouse.forget(doc_id)
            self._last_good.pop(doc_id, None)

    def change_options(self, kill_after=None, **changes):
        """Another value is refused, and changes nothing. With --retag it is taken."""
        if self.is_settled and any(self.options[name] != changes[name] for name in changes):
            before = self.warehouse.everything()
            with pytest.raises(UsageError, match="--retag"):
                self.warehouse.night(self.folder, **changes)
            assert self.warehouse.everything() == before
        if not self.forgotten or "text_column" not in changes:
            self.options |= changes
        self.is_settled = False
        self.night(kill_after=kill_after)

    def night(self, *, prune=False, kill_after=None):
        options = {} if self.is_settled else {**self.options, "retag": True}
        finished = self.warehouse.night(
            self.folder, prune=prune, kill_after=kill_after, max_rejects=1, **options
        )
        if finished:
            self._check(prune)
        self.is_settled |= bool(finished)
        self._last_good = self._stored() if finished else {}

    def _stored(self):
        """By doc_id: its end, from the item's name on, and the number of its text."""
        contents = self.warehouse.contents()
        return {
            doc_id: (doc_id.removeprefix("c/").split(f"{self.folder}/")[-1], int(text.split()[1]))
            for doc_id, (text, _) in contents.items()
        }

    def _check(self, pruned):
        stored, contents = self._stored(), self.warehouse.contents()
        root = self.options["source"] or f"file://{self.folder}"
        assert self.forgotten.isdisjoint(text for _, text in stored.values())
        for name, item in self.items.items():
            own = {key: pair for key, pair in stored.items() if pair[0].split("#")[0] == name}
            self._check_item(name, item, own, contents, root, pruned)
        vanished = {pair for pair in stored.values() if pair[0].split("#")[0] not in self.items}
        vanished.remove(("anchor.jsonl#0", 0))
        assert vanished <= (set() if pruned else self._ever)
        if not pruned:
            still_gone = {
                key
                for key, (end, _) in self._last_good.items()
                if end.split("#")[0] not in self.items
            }
            assert {key for key in still_gone if "anchor" not in key} <= stored.keys()

    def _check_item(self, name, item, own, contents, root, pruned):
        wanted = {
            end: text for end, text in self._expected[name].items() if text not in self.forgotten
        }
        if item.damaged is not None:
            end = list(self._expected[name])[item.damaged]
            wanted.pop(end, None)
            was_whole = {*self._last_good.values()} >= {*self._expected[name].items()}
            if was_whole and f"{root}/{end}" in self._last_good:
                assert own[f"{root}/{end}"] == self._last_good[f"{root}/{end}"]
        assert max(Counter(text for _, text in own.values()).values(), default=1) == 1
        # Without ids, a folder with an unreadable part is replaced as a whole or not at all.
        is_held = item.damaged is not None and item.kind == "numbered-parts"
        for end, number in () if is_held else wanted.items():
            has_columns = item.kind not in ("text", "zip")
            word = self.options["text_column"].title() if has_columns else "Text"
            tag = f"t{number}" if has_columns and self.options["keep_columns"] else None
            assert contents[f"{root}/{end}"] == (f"{word} {number} left.", tag)
        left_over = {pair for pair in own.values() if pair[0] not in wanted}
        may_linger = item.damaged is not None or not (pruned or "numbered" in item.kind)
        assert left_over <= (self._ever if may_linger else set())
