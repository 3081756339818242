"""Output files, which appear whole or not at all."""

import os
import secrets
from pathlib import Path

from exactpaths.errors import Error


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device is written to, never replaced.
            Path(path).write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"Cannot write {path}: {error.strerror}.") from None
