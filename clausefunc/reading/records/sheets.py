"""The cells of a workbook as text. This runs in the process of `reading.confined`."""

import io
from collections.abc import Iterator
from typing import Any

from clausefunc.errors import InputError
from clausefunc.reading.limits import check_expansion


def rows(data: bytes) -> Iterator[tuple[str, int, list[str]]]:
    """The filled rows of the visible sheets, each with its sheet's name and its number there."""
    import python_calamine as calamine

    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    except calamine.PasswordError:
        raise InputError("this workbook is encrypted; save a copy without its password") from None
    except calamine.CalamineError as error:
        raise InputError(f"this Excel workbook is damaged: {error}") from None
    characters = 0
    for about in workbook.sheets_metadata:
        is_visible = about.visible == calamine.SheetVisibleEnum.Visible
        if not is_visible or about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = workbook.get_sheet_by_name(about.name)
        except calamine.CalamineError as error:
            raise InputError(f"the sheet {about.name} cannot be read: {error}") from None
        if not sheet.height:
            continue
        # A workbook stores a text once, however many cells show it.
        characters += sum(len(c) for row in sheet.iter_rows() for c in row if isinstance(c, str))
        check_expansion(characters, len(data))
        for number, row in enumerate(sheet.iter_rows(), 1):
            if any(cells := [cell if isinstance(cell, str) else _as_text(cell) for cell in row]):
                yield about.name, number, cells


def _as_text(value: Any) -> str:
    """Excel has no integers: it stores 7 as 7.0."""
    if isinstance(value, bool):
        return str(value).upper()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
