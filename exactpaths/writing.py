"""Output files, which appear whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from exactpaths.errors import Error, quoted

File = str | os.PathLike[str]


def as_path(file: File) -> Path:
    if not isinstance(file, str | os.PathLike) or "\0" in str(file) or file == "":
        raise Error(f"{quoted(file)} is not the name of a file.")
    return Path(file)


def write_file(file: File, content: str | bytes) -> None:
    path = as_path(file)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, never replaced.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise Error(f"Cannot write {path}: {error.strerror}.") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                # A private file stays private.
                shutil.copymode(target, draft)
            file.write(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
