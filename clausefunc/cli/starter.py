"""clausefunc starter"""

import shutil
from logging import getLogger
from pathlib import Path
from typing import Annotated

from typer import Argument

_log = getLogger(__name__)
_PACKAGE = Path(__file__).parent.parent


def starter(folder: Annotated[Path, Argument(metavar="DIR", help="Where to write them.")]) -> None:
    """Write jobs/ and conf/, for spark-submit and for editing. Existing files are left alone.

    \b
    clausefunc starter .
    """
    for name in ("jobs", "conf"):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for file in sorted(filter(Path.is_file, starter_folder(name).iterdir())):
            target = folder / name / file.name
            if target.exists():
                _log.info("kept %s", target)
            else:
                _log.info("wrote %s", shutil.copy(file, target))


def starter_folder(name: str) -> Path:
    """A wheel has these inside the package, and a checkout beside it."""
    packaged = _PACKAGE / "starter" / name
    return packaged if packaged.is_dir() else _PACKAGE.parent / name
