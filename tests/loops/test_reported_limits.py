"""Loops whose cap, or the lack of one, shows only in how they stop or go on."""

import pytest

from ctxlint.api.testing import findings_in


def is_uncapped(path, source):
    return bool(findings_in({path: source}, "unbounded-agent-loop"))


@pytest.mark.parametrize(
    ("verdict", "report", "fires"),
    [
        ("hooks.after_turn(reply)", "limit_reached", False),
        ("is_over(reply, state)", "token_limit_reached", False),
        ("is_cut_off(reply)", "token_limit_reached", True),
        ("reply.was_cut_off()", "limit_reached", True),
        ("hooks.after_turn(reply)", "output_limit_reached", True),
    ],
)
def test_a_verdict_on_one_reply_is_no_cap(verdict, report, fires):
    source = f"""
        def run(client, messages, hooks, state):
            while True:
                reply = client.messages.create(model=M, messages=messages, tools=T)
                if {verdict}:
                    emit("{report}")
                    return None
                messages.append(run_tools(reply))
    """
    assert is_uncapped("a.py", source) is fires


@pytest.mark.parametrize(
    ("error", "answer", "fires"),
    [
        ("LimitsExceeded as error", "break", False),
        ("(Cancelled, errors.MaxTurnsError)", "return None", False),
        ("BudgetExhausted", "break", False),
        ("LimitsExceeded", "continue", True),
        ("RateLimitExceeded", "break", True),
        ("client.exceptions.LimitExceededException", "break", True),
        ("TokenLimitExceeded", "break", True),
        ("OSError", "return LimitsExceeded()", True),
    ],
)
def test_a_loop_that_leaves_on_the_error_of_a_limit(error, answer, fires):
    source = f"""
        def run(client, messages):
            while True:
                try:
                    reply = client.messages.create(model=M, messages=messages, tools=T)
                    messages.append(run_tools(reply))
                except {error}:
                    {answer}
    """
    assert is_uncapped("a.py", source) is fires


@pytest.mark.parametrize(("error", "fires"), [("StepLimitError", False), ("AbortError", True)])
def test_a_script_that_picks_the_error_of_a_limit(error, fires):
    source = f"""
        async function run(llm, messages) {{
          while (true) {{
            try {{
              const reply = await llm.chat({{ messages, tools }});
              messages.push(await executeTools(reply.toolCalls));
            }} catch (error) {{
              if (error instanceof {error}) return;
            }}
          }}
        }}
    """
    assert is_uncapped("a.js", source) is fires


@pytest.mark.parametrize(
    ("delay", "fires"), [("", True), (", 0", True), (", 250", True), (", 60 * 1000", False)]
)
def test_a_brief_timer_only_paces_a_recursion(delay, fires):
    source = f"""
        function next(messages) {{
          setTimeout(async () => {{
            const reply = await llm.chat({{ messages, tools }});
            messages.push(await executeTools(reply.toolCalls));
            next(messages);
          }}{delay});
        }}
    """
    assert is_uncapped("a.js", source) is fires


@pytest.mark.parametrize(
    ("others", "fires"),
    [
        ('hasToolCall("quit")', True),
        ('hasToolCall("quit"), hasToolCall("ask")', True),
        ('hasToolCall("quit"), spentOver(5)', False),
        ('spentOver(5), hasToolCall("quit")', False),
        ('hasToolCall("quit"), ...others', False),
    ],
)
def test_more_tools_to_stop_at_are_no_cap(others, fires):
    source = f"""
        import {{ generateText, hasToolCall }} from "ai";
        generateText({{ model, tools, stopWhen: [hasToolCall("done"), {others}] }});
    """
    assert is_uncapped("a.ts", source) is fires


@pytest.mark.parametrize(("runner", "fires"), [("AgentExecutor", False), ("Runner", True)])
def test_an_executor_has_a_cap_of_its_own(runner, fires):
    source = f"""
        from langchain.agents import {runner}, create_react_agent
        agent = create_react_agent(llm=llm, tools=[search], prompt=P)
        executor = {runner}(agent=agent, tools=[search])
    """
    assert is_uncapped("a.py", source) is fires
