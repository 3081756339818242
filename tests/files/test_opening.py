import pytest

import exactpaths as ep
from exactpaths.files.dot import DOT_EDGES, DOT_LENGTH
from exactpaths.files.layout.edges import EDGES
from exactpaths.files.layout.matrix import MATRIX_ROWS
from exactpaths.files.opening import FILE_BYTES
from exactpaths.files.splitting import CELLS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.rds", b"\x1f\x8b\x08", "R object.*write.csv"),
        ("x.RData", b"\x1f\x8b\x08", "R workspace.*write.csv"),
        ("x.sav", b"$FL2@(#)", "SPSS.*Export"),
        ("x.csv", b"$FL2@(#)", "SPSS.*Export"),
        ("x.mat", b"MATLAB 5.0", "MATLAB.*writematrix"),
        ("x.jasp", b"PK\3\4", "JASP.*Export Data"),
        ("x.dta", b"<stata_dta>", "Stata.*export delimited"),
        ("x.txt", b"%%MatrixMarket matrix coordinate real\n2 2 1\n2 1 .3\n", "Matrix Market"),
    ],
)
@pytest.mark.parametrize("read", [ep.read_model, ep.read_data, ep.read_graph])
def test_other_formats_are_named_with_a_way_out(name, content, cause, read, saved):
    with pytest.raises(ep.Error, match=cause):
        read(saved(content, name))


@pytest.mark.parametrize(
    ("limit", "size", "text"),
    [
        (FILE_BYTES, 8, "a b\nb c\n"),
        (CELLS, 9, "0 1 0\n1 0 1\n0 1 0\n"),
        (CELLS, 9, "1\n1 1\n0 1 1\n"),
        (EDGES, 3, "a b\nb c\nc d\n"),
        (DOT_EDGES, 4, "dag { {a b} -> {c d} }"),
        (DOT_LENGTH, 9, "dag{a->b}"),
    ],
)
def test_limits(limit, size, text, saved, both_sides):
    both_sides(limit, size, lambda: ep.read_graph(saved(text)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tabel": 1}, "did you mean 'table'"),
        ({"table": 0}, "1 or more"),
        ({"decimal": ";"}, "decimal mark"),
        ({"weight": "w"}, "--weight does not apply"),
    ],
)
def test_bad_options(options, cause, saved):
    with pytest.raises(ep.Error, match=cause):
        ep.read_model(saved("0 .3\n.3 0\n"), **options)


def test_limit_on_the_rows_of_matrices(both_sides, saved):
    both_sides(MATRIX_ROWS, 2, lambda: ep.read_model(saved("a,b\n2,1\n1,2\n"), kind="precision"))
