"""The Agent Trajectory Interchange Format, as Harbor and other evaluation harnesses write it."""

import os

from msgspec import Raw, Struct

from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Session
from ctxlint.trace.recorder import Count, Moment, Recorder, Thread
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.usage import inclusive


class _Extra(Struct):
    cache_creation_input_tokens: Count | None = None


class _Metrics(Struct):
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    cached_tokens: Count | None = None
    extra: _Extra | None = None


class _Call(Struct):
    tool_call_id: str = ""
    function_name: str = ""
    arguments: Raw = Raw()


class _Reference(Struct):
    trajectory_path: str | None = None


class _Result(Struct):
    source_call_id: str | None = None
    content: Raw = Raw()
    subagent_trajectory_ref: list[_Reference] | None = None


class _Observation(Struct):
    results: list[_Result] = []


class _Step(Struct):
    source: str = ""
    timestamp: Moment = None
    model_name: str | None = None
    message: Raw = Raw()
    tool_calls: list[_Call] | None = None
    observation: _Observation | None = None
    metrics: _Metrics | None = None
    is_copied_context: bool | None = None


class _Agent(Struct):
    name: str = ""
    model_name: str | None = None


class _Trajectory(Struct):
    steps: list[Raw]
    session_id: str | None = None
    agent: _Agent | None = None
    subagent_trajectories: "list[_Trajectory] | None" = None


def read(file: TraceFile, recorder: Recorder) -> None:
    for _, trajectory in file.records(_Trajectory, lists=["steps"]):
        name = os.path.basename(file.name)
        is_part = name.count(".") > 1 and len(recorder.paths) > 1
        # Runs often share a placeholder for their id, so the place tells them apart.
        place = os.path.dirname(file.name) if len(recorder.paths) > 1 else file.name
        session = recorder.session(place or ".")
        _add_trajectory(file, recorder, session, trajectory, is_part and not name.endswith(".gz"))


def _add_trajectory(
    file: TraceFile, recorder: Recorder, session: Session, trajectory: _Trajectory, sub: bool
) -> None:
    agent = trajectory.agent or _Agent()
    name = agent.name or "main"
    if any(other.name == name for other in session.agents):
        name += f" #{len(session.agents) + 1}"
    thread = recorder.thread(session, name, file, sub)
    for number, step in file.entries(trajectory.steps, _Step):
        time = parse_time(step.timestamp)
        results = step.observation.results if step.observation else []
        if step.is_copied_context:
            thread.agent.continued = True
            continue
        if step.metrics:
            _add_reply(thread, step, step.metrics, number, step.model_name or agent.model_name)
        elif step.source == "agent":
            recorder.notes.uncounted_calls += 1
        else:
            thread.prompt(step.message, time)
        ids = [call.tool_call_id for call in step.tool_calls or ()]
        for at, result in enumerate(results):
            thread.result(
                result.source_call_id or (ids[at] if at < len(ids) else ""), result.content
            )
            if result.subagent_trajectory_ref:
                if step.source == "system":  # a summary that replaces the history
                    thread.compact()
                if not trajectory.subagent_trajectories:
                    _count_absent(recorder, result.subagent_trajectory_ref)
    for inner in trajectory.subagent_trajectories or ():
        _add_trajectory(file, recorder, session, inner, sub=True)


def _count_absent(recorder: Recorder, references: list[_Reference]) -> None:
    present = {os.path.basename(path) for path in recorder.paths}
    names = (os.path.basename(reference.trajectory_path or "") for reference in references)
    recorder.notes.uncounted_calls += sum(name not in present for name in names)


def _add_reply(
    thread: Thread, step: _Step, given: _Metrics, number: int, model: str | None
) -> None:
    written = (given.extra and given.extra.cache_creation_input_tokens) or 0
    usage = inclusive(
        given.prompt_tokens or 0, given.completion_tokens or 0, given.cached_tokens or 0, written
    )
    request = thread.request("", model or "", usage, number, parse_time(step.timestamp))
    request.cache_known = given.cached_tokens is not None
    request.output_size = len(step.message)
    for call in step.tool_calls or ():
        thread.call(request, call.tool_call_id, call.function_name, call.arguments)
