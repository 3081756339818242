"""Output files, which appear whole or not at all, and never in place of an input."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from exactpaths.errors import Error, quoted

File = str | os.PathLike[str]

_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}


def as_path(file: File) -> Path:
    if not isinstance(file, str | os.PathLike) or "\0" in str(file) or file == "":
        raise Error(f"{quoted(file)} is not the name of a file.")
    return Path(file)


def check_outputs(outputs: Iterable[File | None], inputs: Iterable[File | None] = ()) -> None:
    """Before any work, refuse an output that is an input, is named twice or cannot be written.

    An input that names no file, such as a typed graph, is passed over.
    """
    # The readers take "data.csv/" for a file, as `Path` does.
    sources = list(filter(os.path.isfile, (Path(each) for each in inputs if each is not None)))
    targets: set[Path] = set()
    for path in (as_path(output) for output in outputs if output is not None):
        if os.path.isfile(path) and any(os.path.samefile(path, source) for source in sources):
            raise Error(f"The output {path} would replace an input; choose another name.")
        try:
            if _descriptor(path) is None and (target := _regular_file(path)):
                if target in targets:
                    raise Error(f"Two outputs would be written to {path}; choose another name.")
                targets.add(target)
                draft = _draft(target)
                draft.touch(exist_ok=False)
                draft.unlink()
        except OSError as error:
            raise _refusal(path, error) from None


def write_file(file: File, content: str | bytes) -> None:
    """Replace a regular file at once, but write to a stream, a pipe or a device as it is."""
    path = as_path(file)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if (descriptor := _descriptor(path)) is not None:
            # Opening it again by name would empty a file that the shell appends to.
            sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif target := _regular_file(path):
            _replace(target, data)
        else:
            path.write_bytes(data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _refusal(path, error) from None


def write_result(file: File, text: str, suffix: str) -> None:
    """As `write_file`, but never in place of a table, from which the result may have been made.

    A file with another suffix is replaced only if it begins as the text does, and so is its like.
    """
    path = as_path(file)
    if path.suffix.lower() != suffix and _descriptor(path) is None and os.path.isfile(path):
        with suppress(OSError), path.open("rb") as old:
            # Nine characters hold `{"format"` or `<!doctype`.
            start, expected = (b"".join(x.split())[:9] for x in (old.read(99), text[:99].encode()))
            if start and start != expected:
                raise Error(
                    f"What {path} holds would be lost; choose a name that ends in {suffix}."
                )
    write_file(path, text)


def _descriptor(path: Path) -> int | None:
    """The stream of this process that a name such as /dev/stdout stands for."""
    name = os.path.abspath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,9})", name)
    return int(numbered[1]) if numbered else _STREAMS.get(name)


def _regular_file(path: Path) -> Path | None:
    """The file to create or replace, behind any links; None for a pipe or a device."""
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if path.exists() and not path.is_file():
        return None
    target = Path(os.path.realpath(path))
    if target.exists() and not path.exists():
        # `realpath` takes "absent/../file" to a file that no check of `path` has seen.
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
    return target


def _draft(target: Path) -> Path:
    return target.with_name(f".{os.urandom(8).hex()}.part")


def _replace(target: Path, data: bytes) -> None:
    draft = _draft(target)
    try:
        with draft.open("xb") as file:
            if target.exists():
                # A private file stays private.
                shutil.copymode(target, draft)
            file.write(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _refusal(path: Path, error: OSError) -> Error:
    return Error(f"Cannot write {path}: {error.strerror}.")
