"""Every number in a file matters to the result, or the note on the reading says why it does not."""

import logging
import re

import pytest

import exactpaths as ep

EDGES = "a,b,0.3\nb,c,0.2\nc,d,0.1\n"
SUMMARY = "Random network\n\n  model:\n   [a][b|a]\n  nodes: 2\n  arcs: 1\n"


def numbered(rows):
    return "".join(f"{i},{row}\n" for i, row in enumerate(rows.split(), 1))


@pytest.fixture
def note(saved, caplog, recwarn):
    def note(read, text, **options):
        with caplog.at_level(logging.INFO, "exactpaths"):
            read(saved(text), **options)
        return " ".join([*caplog.messages, *(str(each.message) for each in recwarn)])

    return note


@pytest.mark.parametrize(
    ("read", "text", "said"),
    [
        (ep.read_model, ",from,to,weight\n" + numbered(EDGES), "column 1 names the rows"),
        (ep.read_model, "Id,from,to,weight\n" + numbered(EDGES), "column 'Id' names the rows"),
        (ep.read_graph, EDGES, "any weight but 0 is an edge"),
        (ep.read_graph, "0 .3 0\n.3 0 .2\n0 .2 0\n", "any weight but 0 is an edge"),
        (ep.read_graph, "1 1 0\n1 1 1\n0 1 1\n", "skipped the diagonal"),
        (ep.read_graph, SUMMARY, "only the model string"),
    ],
)
def test_numbers_that_are_not_used_are_reported(note, read, text, said):
    assert said in note(read, text)


@pytest.mark.filterwarnings("error::exactpaths.Notice")
@pytest.mark.parametrize(
    ("read", "text"),
    [
        (lambda path: ep.read_model(path).precision().to_csv(), "from,to,weight\n" + EDGES),
        (lambda path: ep.read_model(path).precision().to_csv(), "0 .3 0\n.3 0 .2\n0 .2 0\n"),
        (ep.read_data, "x;y\n1,5;2\n2,5;7\n4;3\n"),
        (ep.read_graph, ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n"),
    ],
)
def test_no_digit_changes_without_a_trace(saved, read, text):
    first = read(saved(text))
    for digit in re.finditer(r"\d", text):
        other = "0" if digit[0] == "1" else "1"
        changed = text[: digit.start()] + other + text[digit.end() :]
        try:
            assert read(saved(changed)) != first, changed
        except (ep.Error, ep.Notice):
            continue
