from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.errors import InputError
from evenhand.domain.events import noting
from evenhand.formats import limits
from evenhand.formats.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("word", ["Müller", "£5", "It’s “fine” – 3 €", "naïve très", "São João"])
def test_what_windows_saves(encoding, word):
    text = f"id,response\r\n1,{word}\r\n"
    Path("f").write_bytes(text.encode(encoding))
    assert read_text("f") == text


@pytest.mark.parametrize(
    "text",
    [
        "礼供囤偿",
        "~{ab~}",
        "<meta charset=cp1252> é",
        "\x1b[1m\0",
        "Stiff\u200b soles\u200b",
        "£5 €6",
    ],
)
def test_utf_8_that_looks_like_something_else(text):
    Path("f").write_bytes(f"id\n{text}".encode())
    assert read_text("f") == f"id\n{text}"


@given(st.text(), st.sampled_from([b"", b"\x92", b"\xe9 "]))
def test_text_is_read_as_utf_8_or_its_encoding_is_named(text, stray):
    content, notes = f"id\n{text}".encode() + stray, []
    Path("f").write_bytes(content)
    with suppress(InputError), noting(notes.append):
        assert read_text("f").encode() == content or (stray and "f is not UTF-8" in notes[0])


def test_a_stray_byte_past_the_sampled_start_is_refused(monkeypatch):
    monkeypatch.setattr("evenhand.formats.text._BYTES_SAMPLED", 64)
    Path("f").write_bytes("a é日本\n".encode() * 20)
    assert read_text("f") == "a é日本\n" * 20
    Path("f").write_bytes("a é日本\n".encode() * 20 + b"it\x92s")
    with pytest.raises(InputError, match="starts as UTF-8, and goes on in another"):
        read_text("f")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Привет, как у вас дела", "cp1251"), ("こんにちは、元気ですか", "cp932")],
)
def test_text_that_would_be_garbled_is_refused(text, encoding):
    Path("f").write_bytes(f"id,response\n1,{text}\n".encode(encoding))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_text("f")


def test_a_missing_file_a_folder_and_a_huge_file():
    with Path("huge").open("wb") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with Path("huge.yaml").open("wb") as stream:
        stream.truncate(limits.YAML_BYTES + 1)
    for path, message in [
        ("huge.yaml", "50 MB"),
        ("absent", "no such file"),
        (".", "a folder"),
        ("huge", "500 MB"),
    ]:
        with pytest.raises(InputError, match=message):
            read_text(path)
