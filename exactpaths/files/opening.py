"""Opening a file, and naming the formats that are not read."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from exactpaths.errors import Error, Limit
from exactpaths.inputs.decimals import Array

FILE_BYTES = Limit("number of bytes in a file", 200_000_000)

_FROM_R = 'in R, write.csv(x, "x.csv")'
_FROM_PANDAS = 'in pandas, x.to_csv("x.csv")'
_SAVE_AS = "save it as CSV or .xlsx"
_AS_GRAPHML = "save the graph as GraphML, GML or DOT"
# By suffix: what the file is, and how to get one that is read.
_FOREIGN = {
    suffix: (what, cure)
    for suffixes, what, cure in [
        (".rds", "an R object (RDS)", f"load it with readRDS and, {_FROM_R}"),
        (".rda .rdata", "an R workspace (RData)", f"load it and, {_FROM_R}"),
        (".sav .zsav .por .spv", "an SPSS file", "in SPSS, use File > Export > CSV Data"),
        (".dta", "a Stata file", "in Stata, export delimited using x.csv"),
        (".sas7bdat .xpt", "a SAS file", "in SAS, use proc export with dbms=csv"),
        (".mat", "a MATLAB file", "in MATLAB, writematrix(x, 'x.csv')"),
        (".jasp", "a JASP file", "in JASP, use Export Data to get a CSV file"),
        (".omv", "a jamovi file", "in jamovi, use Export to get a CSV file"),
        (".xls .xlsb", "a binary Excel workbook", _SAVE_AS),
        (".ods", "an OpenDocument spreadsheet", _SAVE_AS),
        (".numbers", "a Numbers spreadsheet", _SAVE_AS),
        (".parquet .feather .h5 .hdf5", "a binary table", f"load it and, {_FROM_PANDAS}"),
        (".pkl .pickle", "a Python pickle", f"load it and, {_FROM_PANDAS}"),
        (".npz", "an archive of NumPy arrays", "save one array with numpy.save"),
        (".gz .bz2 .xz .zip", "compressed", "unpack it"),
        (
            ".pdf .doc .docx .rtf",
            "a document",
            f"paste the table into a spreadsheet and {_SAVE_AS}",
        ),
        (".tex", "LaTeX", "write the table as CSV"),
        (".html .htm", "a web page", f"paste the table into a spreadsheet and {_SAVE_AS}"),
        (".arff", "a Weka file", "save it as CSV"),
        (".dput", "R code from dput", f"load it with dget and, {_FROM_R}"),
        (".igraph", "igraph's printed summary", 'in R, write_graph(g, "g.graphml", "graphml")'),
        (".mtx", "a Matrix Market file", "write the whole matrix as CSV"),
        (".adjlist .multiadj", "an adjacency list of NetworkX", _AS_GRAPHML),
        (".net .pajek", "a Pajek or Hugin network", _AS_GRAPHML),
        (
            ".gexf .tgf .lgl .bif .xgmml .cyjs .cx .cx2 .cys .gephi",
            "a graph in a format that is not read",
            _AS_GRAPHML,
        ),
    ]
    for suffix in suffixes.split()
}
# What the beginning of a file says, whatever its name.
_SIGNATURES = {
    rb"\$FL2": ".sav",
    b"MATLAB 5": ".mat",
    b"\xd0\xcf\x11\xe0": ".xls",
    b"\x1f\x8b": ".gz",
    b"%%MatrixMarket": ".mtx",
    rb"\*[Vv]ertices": ".net",
    rb"(%.*\n|\s)*\\begin\{(table|tabular)": ".tex",
    rb"\s*<(table|html|!DOCTYPE html)": ".html",
    rb"(\d+ [A-Za-z].*\n)++#\s*\n\d+ \d+\s": ".tgf",
    rb"(#.*\n)*+(\S+ 0\r?\n)*+\S+ \d+\r?\n\S+ \{": ".multiadj",
    rb"#.*\n# GMT \w{3} \w{3} .*\n#": ".adjlist",
    rb"structure\(": ".dput",
    rb"IGRAPH |\+ \d+/\d+ edges": ".igraph",
}


def read_bytes(path: Path) -> bytes:
    try:
        FILE_BYTES.check(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(FILE_BYTES.most + 1)
    except OSError as error:
        raise Error(f"Cannot read {path}: {error.strerror}.") from None
    FILE_BYTES.check(len(content))
    signed = (suffix for start, suffix in _SIGNATURES.items() if re.match(start, content[:999]))
    if foreign := _FOREIGN.get(path.suffix.lower()) or _FOREIGN.get(next(signed, "")):
        raise Error(f"{path} is {foreign[0]}; {foreign[1]}.")
    return content


def read_utf8(path: Path) -> bytes:
    """The bytes of a text file, without a byte-order mark."""
    content = read_bytes(path)
    try:
        text = content if content.isascii() else content.decode("utf-8-sig").encode()
    except UnicodeDecodeError:
        text = None
    if text is None or b"\0" in text:
        is_table = path.suffix.lower() not in (".toml", ".json")
        cure = "CSV UTF-8 or as .xlsx" if is_table else "UTF-8"
        raise Error(f"{path} is not UTF-8 text; save it as {cure}.")
    return text


def read_text(path: Path) -> str:
    return read_utf8(path).decode()


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Around another library's parser, which may raise anything on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Error:
        raise
    except BaseException as error:
        # A library in Rust reports a failure as a PanicException, which is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        reason = " ".join(str(error).partition("Expected one of")[0].split())[:120].rstrip(".")
        raise Error(f"Cannot read {path} as {kind}: {reason}.") from None


def read_array(path: Path) -> Array:
    """The array in an .npy file, whose doubles mean their exact values."""
    content = io.BytesIO(read_bytes(path))
    with parsing(path, "a NumPy array"):
        array = np.lib.format.read_array(content, allow_pickle=False)
    types = [array.dtype[name] for name in array.dtype.names or ()] or [array.dtype]
    if not array.size or any(each.kind not in "biuf" for each in types):
        raise Error(f"{path} holds no table of real numbers; save text in a CSV file.")
    return array
