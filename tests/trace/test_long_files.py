"""A file gives the same report however it is cut into pieces, and is never held whole."""

import errno
import gzip
import io
import json
import tempfile
import tracemalloc
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Raw, Struct
from msgspec.json import decode

from benchmarks.generated import FORMATS, turns_of
from ctxlint.trace import long_document, spool, streams
from ctxlint.trace.text_store import TextStore

DOCUMENTS = ["atif", "mini-swe-agent", "har", "otel", "vcr", "plain", "gemini-cli"]


def document(format, requests):
    records = list(FORMATS[format](turns_of(0, requests)))
    if format == "otel":
        spans = [one["resourceSpans"][0]["scopeSpans"][0]["spans"][0] for one in records]
        halves = spans[: requests // 2], spans[requests // 2 :]
        return {"resourceSpans": [{"scopeSpans": [{"spans": half}]} for half in halves]}
    if format == "vcr":
        return {"interactions": [json.loads(line[2:]) for line in records[1:]]}
    if format == "gemini-cli":
        return {"messages": records[1:], **records[0]}
    return records if format == "plain" else records[0]


def shrink(monkeypatch, size):
    monkeypatch.setattr(streams, "CHUNK", size)
    monkeypatch.setattr(spool, "_IN_MEMORY", size)
    monkeypatch.setattr(long_document, "WINDOW", size)


@pytest.mark.parametrize("format", DOCUMENTS)
@pytest.mark.parametrize(
    "saved",
    [
        lambda value: json.dumps(value).encode(),
        lambda value: json.dumps(value, indent=1).replace("\n", "\r\n").encode("utf-8-sig"),
        lambda value: gzip.compress(json.dumps(value).encode()),
    ],
    ids=["compact", "indented", "compressed"],
)
def test_a_long_document_reads_as_a_short_one(write, cli, monkeypatch, format, saved):
    write({"run.json": saved(document(format, 12))})
    whole = cli("trace", "run.json", "--format", "json")
    assert json.loads(whole.out)["totals"]["requests"] == 12
    shrink(monkeypatch, 300)
    assert cli("trace", "run.json", "--format", "json") == whole


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_lines_keep_their_numbers_across_blocks(log, write, cli, monkeypatch, pack):
    lines = str(log().work(20)).splitlines()
    lines[9:9] = ["", '{"type": "assistant", "message": 3}', "{} {}"]
    write({"run.jsonl": pack("\n".join([*lines, '{"type": "assis']).encode())})
    whole = cli("trace", "run.jsonl", "--format", "csv")
    assert "line 11 is corrupt" in whole.err
    assert "line 12 is corrupt" in whole.err
    for size in 50, 3_000:
        shrink(monkeypatch, size)
        assert cli("trace", "run.jsonl", "--format", "csv") == whole


def test_lines_ahead_of_damaged_compression_count(log, write, cli, monkeypatch):
    write({"run.jsonl": gzip.compress(str(log().work(3)).encode())[:-4]})
    monkeypatch.setattr(streams, "CHUNK", 20)
    _, out, err = cli("trace", "run.jsonl", "--format", "json")
    assert "its compression is damaged" in err
    assert json.loads(out)["totals"]["requests"] == 3


def test_a_damaged_long_document_is_named(write, cli, monkeypatch):
    write({"run.har": json.dumps(document("har", 3))[:-50]})
    shrink(monkeypatch, 300)
    assert "run.har: not a trace (it is not the JSON expected" in cli("trace", "run.har").err


class FullDisk(io.BytesIO):
    def write(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("buffer", [1, 1 << 24], ids=["on writing", "on flushing"])
@pytest.mark.parametrize(("format", "pack"), [("otel", bytes), ("har", gzip.compress)])
def test_a_full_temporary_folder_is_named(write, cli, monkeypatch, format, pack, buffer):
    write({"run.json": pack(json.dumps(document(format, 12)).encode())})
    shrink(monkeypatch, 300)
    monkeypatch.setattr(tempfile, "tempdir", "/small")
    monkeypatch.setattr(
        tempfile, "TemporaryFile", lambda **_: io.BufferedRandom(FullDisk(), buffer)
    )
    status, _, err = cli("trace", "run.json")
    assert status == 2
    assert "temporary folder /small (No space left on device)" in err
    assert "set TMPDIR" in err


def test_a_large_file_of_small_records_is_not_held_whole(write, cli, monkeypatch):
    record = {"response": {"model": "gpt-5", "usage": {"prompt_tokens": 9, "completion_tokens": 1}}}
    write({"run.json": json.dumps([record] * 7_000)})
    shrink(monkeypatch, 1 << 12)
    monkeypatch.setattr(streams, "MAX_RECORD", 1 << 18)
    refusal = "error: run.json: too large to read: it has a line of over 0 MiB\n"
    assert cli("trace", "run.json").err == refusal
    monkeypatch.setattr(long_document, "_LARGE_FILE", 1 << 17)
    assert (
        json.loads(cli("trace", "run.json", "--format", "json").out)["totals"]["requests"] == 7_000
    )


@pytest.mark.parametrize("size", [0, 1 << 30])
def test_scanning_gives_up_early_on_many_tiny_values(size):
    chunks = iter([b"[", *[b"1," * 500_000] * 20, b"1]"])
    assert long_document.scan(chunks, io.BytesIO(), size) is None
    assert len(list(chunks)) > 15


class Listing(Struct):
    items: list[Raw]
    other: object


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**15), 10**15) | st.text('a"\\]},é😀 '),
    lambda inner: st.lists(inner) | st.dictionaries(st.text('a"é'), inner),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(VALUES, min_size=1), VALUES, st.sampled_from([None, 1]), st.integers(1, 90))
def test_scanning_loses_nothing(items, other, indent, size):
    text = json.dumps({"items": items, "other": other}, indent=indent, ensure_ascii=False).encode()
    chunks = (text[at : at + size] for at in range(0, len(text), size))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(long_document, "WINDOW", 20)
        found = long_document.scan(chunks, io.BytesIO(text))
    if found is None:
        assert len(json.dumps(items, ensure_ascii=False)) <= 40 + size
        return
    assert found.text() == text
    listing = decode(found.text(["items"]), type=Listing)
    assert [decode(item) for item in found.items(listing.items)] == items
    assert listing.other == other


def peak_memory(cli, *arguments):
    tracemalloc.start()
    try:
        assert cli(*arguments).status == 0
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_verifying_does_not_hold_the_text_of_results(log, write, cli, monkeypatch):
    def peak(tokens):
        run = log()
        for _ in range(100):
            run.call("Edit", tokens, file_path="cart.py")
        write({"../run.jsonl": str(run), "CLAUDE.md": "Be brief.\n"})
        return len(str(run)), peak_memory(cli, "check", "--no-cache", "--trace", "../run.jsonl")

    shrink(monkeypatch, 1 << 15)
    peak(1)  # modules load
    (small, little), (large, much) = peak(500), peak(5_000)
    assert much - little < (large - small) / 4


def test_stored_text_reads_back_between_writes(monkeypatch):
    shrink(monkeypatch, 16)
    with closing(TextStore()) as store:
        first, empty = store.keep(Raw(rb'"caf\u00e9"')), store.keep(b"")
        second = store.keep(b'[{"text": "one"}, {"text": "two"}]')
        assert str(first) == "café"
        third = store.keep(b"plain")
        assert list(map(str, (third, second, empty, first))) == ["plain", "one\ntwo", "", "café"]


@pytest.mark.parametrize("format", ["atif", "har", "otel"])
def test_memory_does_not_follow_the_bytes(write, cli, monkeypatch, format):
    def peak(padding):
        monkeypatch.setattr("benchmarks.generated._LINE", "x" * padding)
        text = json.dumps(document(format, 150))
        write({"run.json": text})
        return len(text), peak_memory(cli, "trace", "run.json")

    shrink(monkeypatch, 1 << 15)
    monkeypatch.setattr("ctxlint.trace.wire.conversations._OPEN", 2)
    monkeypatch.setattr("ctxlint.trace.wire.body._REMEMBERED_BYTES", 1 << 15)
    peak(1)  # modules load
    (small, little), (large, much) = peak(40), peak(400)
    assert much - little < (large - small) / 2
