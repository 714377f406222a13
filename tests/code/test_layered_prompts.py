"""Changing values that reach a prompt through layers, and prompts that only seem to be rebuilt."""

import pytest

from ctxlint.api.testing import assert_marked, findings_in

RULE = "volatile-prefix"
both = pytest.mark.parametrize("is_fault", [True, False])


def turn_lines(files):
    found = findings_in(files, RULE)
    return [each.primary.span.line for each in found if "session" not in each.message]


def test_a_list_of_section_makers():
    plain = "class Plain{0}:\n    def render(self, context):\n        return 'Be brief.'\n"
    files = {f"prompt/plain{i}.py": plain.format(i) for i in range(7)}
    files["prompt/moment.py"] = """
        from datetime import datetime

        class Moment:
            def render(self, context):
                return f"It is {datetime.now()}."  # fires
    """
    files["screen/bar.py"] = """
        from datetime import datetime

        class Bar:
            def render(self, context):
                return f"It is {datetime.now()}."
    """
    files["agent.py"] = """
        def opening(layers, context, history):
            text = "".join(layer.render(context) for layer in layers)
            return [{"role": "system", "content": text}, *history]
    """
    assert_marked(files, RULE)


def test_the_state_of_a_graph():
    source = """
        from langgraph.graph import StateGraph

        def look_up(state):
            return {"found_notes": store.search(state["topic"])}  # fires

        def think(state):
            opening = {"role": "system", "content": f"Notes: {state['found_notes']}"}
            return model.invoke([opening, *state["messages"]])
    """
    assert_marked({"graph.py": source}, RULE)


def test_a_message_class_ahead_of_the_history():
    source = """
        from langchain_core.messages import HumanMessage, SystemMessage

        def think(state):
            spent = count_calls(state["messages"])  # fires
            task = HumanMessage(content=f"You have made {spent} calls.")
            return model.invoke([SystemMessage(content="Find it."), task] + state["messages"])

        def think_again(state):
            spent = count_calls(state["messages"])
            last = HumanMessage(content=f"You have made {spent} calls.")
            return model.invoke([SystemMessage(content="Find it."), *state["messages"], last])
    """
    assert_marked({"graph.py": source}, RULE)


def test_a_count_is_reported_where_it_is_printed():
    source = """
        class Agent:
            def take(self, reply):
                self.done = reply.current_step

            def opening(self):
                text = f"You have done {self.done} steps."  # fires
                return [{"role": "system", "content": text}, *self.history]
    """
    assert_marked({"agent.py": source}, RULE)


@both
def test_an_agent_that_is_made_for_each_history(is_fault):
    source = f"""
from datetime import datetime
from langchain.agents import create_agent

def make(model):
    return create_agent(model, system_prompt=f"It is {{datetime.now()}}.")

def serve(model, job):
    return make(model).invoke({"job.messages" if is_fault else "job.task"})
"""
    assert turn_lines({"agent.py": source}) == [6] * is_fault


@both
def test_a_prompt_that_is_replaced_with_the_mode(is_fault):
    source = f"""
from datetime import datetime

class Agent:
    def {"step" if is_fault else "set_mode"}(self):
        self.messages[0] = {{"role": "system", "content": f"It is {{datetime.now()}}."}}
"""
    assert turn_lines({"agent.py": source}) == [6] * is_fault


@both
def test_a_prompt_beside_an_empty_history(is_fault):
    history = "earlier" if is_fault else "[]"
    source = f"""
export function start(earlier) {{
  return new Runner({{ systemPrompt: `It is ${{new Date()}}.`, messages: {history} }});
}}
"""
    assert turn_lines({"agent.ts": source}) == [3] * is_fault


@both
def test_a_single_answer_from_the_project_s_own_client(is_fault):
    source = f"""
from datetime import datetime

def greet(llm, text):
    system_prompt = f"It is {{datetime.now()}}."
    return llm.generate(prompt=text, system_prompt=system_prompt, tools={"KIT" * is_fault or None})
"""
    assert turn_lines({"agent.py": source}) == [5] * is_fault


def test_git_with_a_setting_of_its_own():
    source = """
        import subprocess

        def system_prompt():
            told = subprocess.run(["git", "-c", "color.ui=false", "status"])  # fires
            return f"Changes: {told.stdout}"
    """
    assert_marked({"agent.py": source}, RULE)


def test_sections_that_hold_functions():
    source = """
        const section = (name, compute) => ({ name, compute });
        const SECTIONS = [section("moment", () => `It is ${new Date()}.`)];  // fires
        const COMMANDS = [section("time", () => `It was ${new Date()}.`)];

        export const systemPrompt = () => SECTIONS.map((each) => each.compute()).join("");
    """
    assert_marked({"prompt.ts": source}, RULE)


@both
def test_a_plan_but_not_the_rules_of_plan_mode(is_fault):
    part = "self.plan.render()" if is_fault else "self.plan_mode.render()"
    source = f"""
class Agent:
    def ask(self, text):
        self.history.append({{"role": "user", "content": text}})
        opening = {{"role": "system", "content": RULES + {part}}}
        return self.llm.chat(messages=[opening, *self.history])
"""
    assert turn_lines({"agent.py": source}) == [5] * is_fault


def test_a_helper_that_gathers_much_is_one_cause():
    source = """
        def situation(run):
            rows = [f"Step {run.step_count}", f"Used {run.tokens_used}"]
            rows.append(run.todo_list.render())
            rows.append(f"Retries {run.retry_count}")
            return " ".join(rows)

        def opening(run, history):
            text = "Be brief. " + situation(run)  # fires
            return [{"role": "system", "content": text}, *history]
    """
    assert_marked({"agent.py": source}, RULE)


@both
def test_a_run_that_starts_its_own_history_and_compacts_it(is_fault):
    start = "self.history" if is_fault else '[{"role": "user", "content": task}]'
    source = f"""
def run(self, task):
    system = f"Current plan: {{read_plan()}}"
    messages = {start}
    messages.append({{"role": "user", "content": task}})
    while working():
        messages = compact_messages(messages)
        messages.append(self.llm.chat(system=system, messages=messages))
"""
    assert turn_lines({"agent.py": source}) == [3] * is_fault


@both
def test_a_system_message_that_only_fills_a_gap(is_fault):
    source = f"""
from datetime import datetime

def prepare(session):
    opening = f"It is {{datetime.now()}}."
    if session.messages[0]["role"] != "system":
        session.messages.insert(0, {{"role": "system", "content": opening}})
    {"else:" if is_fault else "if False:"}
        {'session.messages[0] = {"role": "system", "content": opening}' if is_fault else "pass"}
"""
    assert turn_lines({"agent.py": source}) == [5] * is_fault


def test_a_prompt_that_is_added_to_a_kept_history():
    source = """
from datetime import datetime

class Agent:
    def run(self, task):
        system_prompt = f"It is {datetime.now()}."
        self.add_message("system", system_prompt)
"""
    (found,) = findings_in({"agent.py": source}, RULE)
    assert "from one session to the next" in found.message
