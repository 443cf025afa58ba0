import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.errors import InputError
from evenhand.formats import records
from evenhand.formats.cases import read_cases
from evenhand.formats.json_text import list_items, parse_json
from tests.support.conversations import refunds

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.lists(VALUES, max_size=5), st.sampled_from([None, 1]), st.integers(1, 9))
def test_a_list_read_in_pieces_is_the_list_read_whole(items, indent, piece):
    text = json.dumps(items, indent=indent)
    assert list(list_items(io.StringIO(text), piece)) == parse_json(text)


@pytest.mark.parametrize("text", ["[1,]", "[1 2]", "[1", "[,1]", "[1] 2", '["a]'])
def test_what_is_no_list_is_refused(text):
    with pytest.raises(ValueError, match=r"."):
        list(list_items(io.StringIO(text), 2))


def test_a_large_file_gives_the_cases_and_faults_of_a_small_one(monkeypatch):
    text = json.dumps(refunds(3), indent=1)
    Path("good.json").write_text(text)
    Path("cut.json").write_text(text[:-40])

    def read():
        with pytest.raises(InputError) as fault:
            read_cases("cut.json")
        return read_cases("good.json"), str(fault.value)

    small = read()
    monkeypatch.setattr(records, "_HELD_WHOLE_BYTES", 0)
    assert read() == small
