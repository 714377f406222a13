"""One small run, written in each format, and each format's traps."""

import base64
import copy
import gzip
import json

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

# Two requests. The first runs `make`, and the second reads the first from the cache.
FIGURES = ((5_000, 40, 0), (700, 20, 4_500))  # uncached input, output, cache read
TIMES = ("2026-03-02T09:00:00Z", "2026-03-02T09:00:09Z")
RESULT = "cc -c main.c\n" * 40
MAKE = {"command": "make"}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def anthropic_usage(at):
    names = "input_tokens", "output_tokens", "cache_read_input_tokens"
    return dict(zip(names, FIGURES[at], strict=True))


def chat_usage(at):
    uncached, output, read = FIGURES[at]
    details = {"cached_tokens": read}
    return {
        "prompt_tokens": uncached + read,
        "completion_tokens": output,
        "prompt_tokens_details": details,
    }


def responses_usage(at):
    uncached, output, read = FIGURES[at]
    details = {"cached_tokens": read}
    return {
        "input_tokens": uncached + read,
        "output_tokens": output,
        "input_tokens_details": details,
    }


TOOL_USE = {"type": "tool_use", "id": "t1", "name": "Bash", "input": MAKE}
TOOL_RESULT = {
    "role": "user",
    "content": [{"type": "tool_result", "tool_use_id": "t1", "content": RESULT}],
}
CHAT_CALL = {"id": "t1", "function": {"name": "bash", "arguments": json.dumps(MAKE)}}
ITEM_CALL = {
    "type": "function_call",
    "call_id": "t1",
    "name": "shell",
    "arguments": json.dumps(MAKE),
}
ITEM_RESULT = {"type": "function_call_output", "call_id": "t1", "output": RESULT}
ASK = {"role": "user", "content": "Build it."}


def anthropic_reply(at):
    content = [] if at else [TOOL_USE]
    return {
        "id": f"m{at}",
        "model": "claude-sonnet-4-6",
        "content": content,
        "usage": anthropic_usage(at),
    }


def claude(**common):
    messages = anthropic_reply(0), TOOL_RESULT, anthropic_reply(1)
    kinds = "assistant", "user", "assistant"
    return [
        {**common, "type": k, "uuid": "u", "message": m}
        for k, m in zip(kinds, messages, strict=True)
    ]


def codex_event(kind, payload, time=TIMES[1]):
    return {"timestamp": time, "type": kind, "payload": payload}


def codex_tokens(at):
    def tokens(*rows):
        uncached, output, read = map(sum, zip(*rows, strict=True))
        return {
            "input_tokens": uncached + read,
            "output_tokens": output,
            "cached_input_tokens": read,
        }

    info = {
        "last_token_usage": tokens(FIGURES[at]),
        "total_token_usage": tokens(*FIGURES[: at + 1]),
    }
    return codex_event("event_msg", {"type": "token_count", "info": info})


CODEX = [
    codex_event("session_meta", {"id": "parent"}, TIMES[0]),
    codex_event("turn_context", {"model": "gpt-5"}),
    codex_event("event_msg", {"type": "token_count", "info": None}),
    codex_event("response_item", ITEM_CALL),
    codex_tokens(0),
    codex_event("response_item", ITEM_RESULT),
    codex_tokens(0),
    codex_tokens(1),
]


def pi_message(time, **message):
    return {"type": "message", "timestamp": time, "message": message}


def pi_reply(at, *content):
    usage = dict(zip(("input", "output", "cacheRead"), FIGURES[at], strict=True))
    return pi_message(TIMES[at], role="assistant", model="gpt-5", usage=usage, content=content)


PI = [
    {"type": "session", "id": "p", "cwd": "/shop", "timestamp": TIMES[0]},
    pi_reply(0, {"type": "toolCall", "id": "t1", "name": "bash", "arguments": MAKE}),
    pi_message(
        TIMES[1], role="toolResult", toolCallId="t1", content=[{"type": "text", "text": RESULT}]
    ),
    pi_message(TIMES[1], role="assistant", usage={"input": 0}),
    pi_reply(1),
]


def gemini_reply(at, **more):
    uncached, output, read = FIGURES[at]
    tokens = {"input": uncached + read, "cached": read, "output": output - 5, "thoughts": 5}
    return {"id": f"g{at}", "type": "gemini", "timestamp": TIMES[at], "tokens": tokens, **more}


GEMINI_HEADER = {"sessionId": "g", "projectHash": "f00"}
GEMINI_CALL = {"id": "t1", "name": "run_shell_command", "args": MAKE, "result": RESULT}
GEMINI = [gemini_reply(0, toolCalls=[GEMINI_CALL]), gemini_reply(1)]


def opencode_tokens(at):
    uncached, output, read = FIGURES[at]
    return {"input": uncached, "output": output - 5, "reasoning": 5, "cache": {"read": read}}


OPENCODE_CALL = {
    "type": "tool",
    "tool": "bash",
    "callID": "t1",
    "state": {"input": MAKE, "output": RESULT},
}
OPENCODE_ENDS = [{"type": "step-finish", "tokens": opencode_tokens(at)} for at in (0, 1)]


def atif_step(at, **more):
    uncached, output, read = FIGURES[at]
    metrics = {"prompt_tokens": uncached + read, "completion_tokens": output, "cached_tokens": read}
    return {"source": "agent", "metrics": metrics, **more}


def span(id, parent, start, **facts):
    attributes = [
        {"key": f"gen_ai.{name.replace('__', '.')}", "value": {"stringValue": str(value)}}
        for name, value in facts.items()
    ]
    times = {"startTimeUnixNano": f"{1_800_000_000 + start}000000000"}
    return {"traceId": "t", "spanId": id, "parentSpanId": parent, "attributes": attributes, **times}


def model_span(id, parent, at):
    uncached, output, read = FIGURES[at]
    usage = {"usage__input_tokens": uncached + read, "usage__output_tokens": output}
    return span(id, parent, at * 9, usage__cache_read__input_tokens=read, **usage)


SPANS = [
    model_span("c", "root", 1),
    model_span("inner", "outer", 0),
    model_span("outer", "root", 0),
    span(
        "b",
        "root",
        2,
        tool__name="bash",
        tool__call__arguments=json.dumps(MAKE),
        tool__call__result=RESULT,
    ),
]


def events(*items):
    return (
        "".join(f"event: x\r\ndata: {json.dumps(item)}\r\n\r\n" for item in items)
        + "data: [DONE]\n"
    )


def streamed_messages(at):
    start = {
        **anthropic_reply(at),
        "content": [],
        "usage": {**anthropic_usage(at), "output_tokens": 1},
    }
    call = [
        {"index": 0, "content_block": {**TOOL_USE, "input": {}}},
        *({"index": 0, "delta": {"partial_json": part}} for part in ('{"comm', 'and": "make"}')),
    ]
    end = {"delta": {}, "usage": {"output_tokens": FIGURES[at][1], "input_tokens": None}}
    return events({"message": start}, *([] if at else call), end)


def streamed_chat(at):
    call = {"choices": [{"delta": {"tool_calls": [{"index": 0, **CHAT_CALL}]}}]}
    return events(*([] if at else [call]), {"choices": [], "usage": chat_usage(at)})


def streamed_responses(at):
    response = {"id": f"r{at}", "output": [] if at else [ITEM_CALL], "usage": responses_usage(at)}
    return events({"delta": "text"}, {"response": response})


MESSAGES = [
    {"messages": [ASK]},
    {"messages": [ASK, {"role": "assistant", "content": [TOOL_USE]}, TOOL_RESULT]},
]
CHAT_TURN = [
    {"role": "assistant", "tool_calls": [CHAT_CALL]},
    {"role": "tool", "tool_call_id": "t1", "content": RESULT},
]
CHAT = [{"messages": [ASK]}, {"messages": [ASK, *CHAT_TURN]}]
RESPONSES = [{"input": "Build it."}, {"input": [ITEM_RESULT], "previous_response_id": "r0"}]
URL = "https://models.example/v1/"


def interaction(path, request, response, code=200):
    return {
        "request": {
            "uri": URL + path,
            "body": json.dumps(request),
            "headers": {"x-api-key": "hush"},
        },
        "response": {"status": {"code": code}, "body": {"string": response}},
    }


def har_entry(at):
    packed = gzip.compress(streamed_responses(at).encode())
    chunks = [base64.b64encode(part).decode() for part in (packed[:20], packed[20:])]
    return {
        "startedDateTime": TIMES[at],
        "request": {"url": URL + "responses", "postData": {"text": json.dumps(RESPONSES[at])}},
        "response": {"status": 200, "content": {"encoding": "base64", "text": json.dumps(chunks)}},
    }


BOTH = 0, 1
RUNS = {
    "claude-code": claude(sessionId="s", parentUuid=None),
    "claude-stream-json": claude(session_id="s"),
    "codex": CODEX,
    "pi": PI,
    "gemini-cli log": [GEMINI_HEADER, gemini_reply(0), {"$set": {}}, *GEMINI],
    "gemini-cli": {**GEMINI_HEADER, "messages": GEMINI},
    "opencode events": [{"sessionID": "ses_1", "part": p} for p in (OPENCODE_CALL, *OPENCODE_ENDS)],
    "opencode": {
        "info": {"id": "ses_1"},
        "messages": [
            {"info": {"role": "assistant", "tokens": opencode_tokens(at)}, "parts": parts}
            for at, parts in enumerate([[OPENCODE_CALL, OPENCODE_ENDS[0]], OPENCODE_ENDS[1:]])
        ],
    },
    "atif": {
        "schema_version": "ATIF-v1.6",
        "steps": [
            atif_step(0, is_copied_context=True),
            atif_step(
                0,
                tool_calls=[{"tool_call_id": "t1", "function_name": "bash", "arguments": MAKE}],
                observation={"results": [{"content": RESULT}]},
            ),
            atif_step(1),
        ],
    },
    "mini-swe-agent": {
        "trajectory_format": "mini-swe-agent-1.1",
        "messages": [
            {
                "role": "assistant",
                "extra": {"response": {"usage": chat_usage(0)}, "actions": [MAKE]},
            },
            {"role": "tool", "content": RESULT},
            {"role": "assistant", "extra": {"response": {"usage": chat_usage(1)}}},
            {"role": "exit"},
        ],
    },
    "otel": {"resourceSpans": [{"scopeSpans": [{"spans": SPANS}]}]},
    "otel lines": [{"batches": [{"instrumentationLibrarySpans": [{"spans": [s]}]}]} for s in SPANS],
    "vcr vcrpy": {
        "interactions": [
            interaction("messages/count_tokens", MESSAGES[0], "{}"),
            interaction("messages", MESSAGES[0], "busy", 529),
            *(
                interaction("messages?beta=true", MESSAGES[at], streamed_messages(at))
                for at in BOTH
            ),
        ]
    },
    "vcr gzip": {
        "interactions": [
            interaction("chat/completions", CHAT[at], gzip.compress(streamed_chat(at).encode()))
            for at in BOTH
        ]
    },
    "vcr parsed": {
        "interactions": [
            {
                "request": {"uri": URL + "messages", "parsed_body": MESSAGES[at]},
                "response": {"status": {"code": 200}, "parsed_body": anthropic_reply(at)},
            }
            for at in BOTH
        ]
    },
    "vcr go": {
        "version": 2,
        "interactions": [
            {
                "request": {"url": URL + "chat/completions", "body": json.dumps(CHAT[at])},
                "response": {"code": 200, "status": "200 OK", "body": streamed_chat(at)},
            }
            for at in BOTH
        ],
    },
    "vcr ruby": {
        "http_interactions": [
            {
                "request": {"uri": URL + "messages", "body": {"string": json.dumps(MESSAGES[at])}},
                "response": {
                    "status": {"code": 200},
                    "body": {
                        "base64_string": base64.b64encode(streamed_messages(at).encode()).decode()
                    },
                },
            }
            for at in BOTH
        ]
    },
    "har": {"log": {"entries": [har_entry(at) for at in BOTH]}},
    "plain": [{"request": MESSAGES[at], "response": anthropic_reply(at)} for at in BOTH],
}


def text_of(name, run):
    if name.startswith("vcr"):
        return yaml.safe_dump(run)
    return lines(run) if isinstance(run, list) else json.dumps(run, indent=1)


def figures(run):
    return tuple(run["totals"][name] for name in ("requests", "input", "output", "cache_read"))


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize(
    "saved",
    [str.encode, lambda text: gzip.compress(f"\ufeff{text}\n".replace("\n", "\r\n").encode())],
    ids=["as written", "BOM, CRLF and gzip"],
)
def test_every_format_gives_the_same_run(report, name, saved):
    run = report({"run.json": saved(text_of(name, RUNS[name]))})
    assert figures(run) == (2, 5_700, 60, 4_500)
    (agent,) = run["agents"]
    assert (agent["format"], agent["context"]) == (name.split()[0], [5_000, 5_200])
    assert [(turn["call"], turn["source"]) for turn in run["dearest_turns"]] == [
        ("make", "shell output")
    ]
    assert not any(list(run["notes"].values())[1:])
    assert "hush" not in json.dumps(run)


def paths_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths_in(value[key], (*path, key))


ODD_VALUES = st.sampled_from(
    [
        None,
        True,
        -1,
        0,
        1.5,
        10**30,
        1e300,
        "",
        "x",
        "\ud83d",
        "9" * 5_000,
        [],
        [None],
        [[]],
        {},
        {"type": []},
    ]
)
FUZZED = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


def assert_handled(outcome):
    assert outcome.status in (0, 2)
    assert "internal error" not in outcome.err
    assert "failed:" not in outcome.err


@pytest.mark.parametrize("name", RUNS)
@FUZZED
@given(data=st.data())
def test_any_value_in_any_place_is_read_or_refused(write, cli, name, data):
    run = copy.deepcopy(RUNS[name])
    *parents, last = data.draw(st.sampled_from(list(paths_in(run))[1:]))
    holder = run
    for key in parents:
        holder = holder[key]
    holder[last] = data.draw(ODD_VALUES)
    write({"run": text_of(name, run)})
    assert_handled(
        cli("trace", "run", "--format", data.draw(st.sampled_from(["text", "json", "csv"])))
    )


@pytest.mark.parametrize("name", RUNS)
@settings(FUZZED, max_examples=10)
@given(data=st.data())
def test_damaged_bytes_are_read_or_refused(write, cli, name, data):
    text = text_of(name, RUNS[name]).encode()
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.sampled_from([start, start + 1, start + 40, len(text)]))
    write({"run": text[:start] + data.draw(st.binary(max_size=3)) + text[end:]})
    assert_handled(cli("trace", "run"))


def test_a_response_over_several_lines_counts_once_with_its_final_output(report):
    early, *rest = RUNS["claude-code"]
    first = {**early, "message": {**early["message"], "content": [], "usage": {"output_tokens": 1}}}
    local = {**early, "message": {**early["message"], "id": "x", "model": "<synthetic>"}}
    assert figures(report(lines([first, early, local, *rest]))) == (2, 5_700, 60, 4_500)


def test_a_resumed_session_counts_only_its_own_requests(log, report):
    original = log().work(3).reply()
    before = str(original)
    resumed = str(original.say("Go on.", after=7_200).work(2)).replace('"s1"', '"s2"')
    run = report({"a-resumed.jsonl": resumed, "b-original.jsonl": before})
    assert {agent["session"]: agent["requests"] for agent in run["agents"]} == {"s1": 4, "s2": 2}
    assert [(r["session"], r["request"], r["away"]) for r in run["rebuilds"]] == [("s2", 1, True)]


@pytest.mark.parametrize("has_file", [True, False])
def test_a_subagent_in_progress_records(log, write, cli, has_file):
    main, sub = log().work(1), log("a1").work(2)
    for record in sub.records:
        main.add("progress", data={"type": "agent_progress", "agentId": "a1", "message": record})
    write(
        {"s1.jsonl": str(main), **({"s1/subagents/agent-a1.jsonl": str(sub)} if has_file else {})}
    )
    run = json.loads(cli("trace", "s1.jsonl", "--format", "json").out)
    assert {a["name"]: a["added"] for a in run["agents"]} == {
        "main": [10_000],
        "agent-a1": [10_000, 150],
    }


def test_a_subagent_that_forks_its_parent_is_not_charged_for_the_copy(log, report):
    trace = log().work(3)
    files = {"s1.jsonl": str(trace)}
    fork = [{**record, "isSidechain": True} for record in trace.work(1).records]
    run = report(files | {"s1/subagents/agent-fork.jsonl": lines(fork)})
    assert {agent["name"]: agent["requests"] for agent in run["agents"]} == {
        "main": 3,
        "agent-fork": 1,
    }


def test_parallel_subagents_without_ids_are_told_by_their_chains(log, report):
    one, two = log("a").work(2), log("b", opening=3_000).work(2)
    mixed = [r for pair in zip(one.records, two.records, strict=True) for r in pair]
    run = report(lines({**record, "agentId": None} for record in mixed))
    assert [agent["context"] for agent in run["agents"]] == [[10_000, 10_150], [3_000, 3_150]]


def test_a_result_alone_gives_totals(report):
    usage = {"claude-haiku-4-5": {"inputTokens": 300, "outputTokens": 7}}
    result = {"type": "result", "subtype": "success", "session_id": "s", "modelUsage": usage}
    assert figures(report(json.dumps(result))) == (0, 300, 7, 0)


def test_stream_json_totals_come_from_the_result(report):
    usage = {
        "claude-sonnet-4-6[1m]": {
            "inputTokens": 5_700,
            "outputTokens": 900,
            "cacheReadInputTokens": 4_500,
        },
        "claude-haiku-4-5": {"inputTokens": 300},
    }
    result = {"type": "result", "session_id": "s", "modelUsage": usage}
    run = report(lines([*RUNS["claude-stream-json"], result, result]))
    assert figures(run) == (2, 6_000, 900, 4_500)


@pytest.mark.parametrize("has_parent", [True, False])
def test_a_codex_fork_does_not_count_its_parent_again(report, has_parent):
    meta = codex_event(
        "session_meta", {"id": "child", "forked_from_id": "parent"}, "2026-03-02T10:00:00Z"
    )
    # With the parent at hand, nothing in the fork has to show where its copy ends.
    copied = [{**event, "timestamp": "2026-03-02T10:00:00.01Z"} for event in CODEX[:-1]]
    files = {"child.jsonl": lines([meta, *(CODEX[:-1] if has_parent else copied), CODEX[-1]])}
    run = report(files | ({"parent.jsonl": lines(CODEX[:-1])} if has_parent else {}))
    assert figures(run) == ((2, 5_700, 60, 4_500) if has_parent else (1, 700, 20, 4_500))


def test_a_pi_fork_is_counted_once(report):
    fork = [{**PI[0], "id": "fork", "timestamp": "2026-03-03T09:00:00Z"}, *PI[1:]]
    run = report({"a-fork.jsonl": lines(fork), "b.jsonl": lines(PI[:3])})
    assert [(agent["session"], agent["context"]) for agent in run["agents"]] == [
        ("fork", [5_200]),
        ("p", [5_000]),
    ]


def test_calls_that_cannot_be_counted_are_reported(report, cli):
    other = interaction("models/gemini:generateContent", {}, "{}")
    silent = interaction("chat/completions", CHAT[0], events({"choices": []}))
    cassette = {"interactions": [*RUNS["vcr vcrpy"]["interactions"], other, silent]}
    assert report({"c.yaml": yaml.safe_dump(cassette)})["notes"]["uncounted_calls"] == 2
    assert "2 model calls could not be counted" in cli("trace", ".").out


@pytest.mark.parametrize(
    "response",
    [
        {
            "usage": {
                "input_tokens": 10,
                "cache_read_input_tokens": 70,
                "cache_creation_input_tokens": 20,
            }
        },
        {
            "usage": {
                "iterations": [
                    {
                        "input_tokens": 5,
                        "cache_read_input_tokens": 35,
                        "cache_creation_input_tokens": 10,
                    }
                ]
                * 2
            }
        },
        {
            "usage": {
                "input_tokens": 100,
                "input_tokens_details": {"cached_tokens": 70, "cache_write_tokens": 20},
            }
        },
        {
            "usage": {
                "prompt_tokens": 100,
                "prompt_cache_hit_tokens": 70,
                "cache_creation_input_tokens": 20,
            }
        },
        {"usage": {"inputTokens": 10, "cacheReadInputTokens": 70, "cacheWriteInputTokens": 20}},
        {
            "usage_metadata": {
                "input_tokens": 100,
                "input_token_details": {"cache_read": 70, "cache_creation": 20},
            }
        },
        {"usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 70}},
    ],
)
def test_each_provider_s_usage(report, response):
    run = report(lines([{"response": response}]))
    assert (run["agents"][0]["context"], run["totals"]["hit_rate"]) == ([100], 0.7)
