import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "tiers.py": """
        def age_results(history, fresh=4):
            results = [m for m in history if m["role"] == "tool"]
            for rank, message in enumerate(reversed(results)):
                limit = 2000 if rank < fresh else 100
                message["content"] = shorten(message["content"], limit)  # fires
        def run(llm, messages):
            for _ in range(20):
                age_results(messages)
                reply = llm.chat(messages, tools=TOOLS)
    """,
    "sdk_history.py": """
        def trim_chat_history(history, recent=4):
            found = [p for c in history for p in c.parts if p.function_response]
            for rank, part in enumerate(reversed(found)):
                if rank < recent:
                    limit = 500
                else:
                    limit = 80
                part.function_response.response["result"] = clip(  # fires
                    part.function_response.response["result"], limit
                )
        class Agent:
            def chat(self, text):
                reply = self.session.send_message(text)
                trim_chat_history(self.session._curated_history)
    """,
    "before_last_user.ts": """
        function slimOldResults(messages: Message[]): Message[] {
          const lastUser = messages.findLastIndex((m) => m.role === "user");
          return messages.map((m, i) => {
            if (m.role !== "tool" || i >= lastUser) return m;
            return { ...m, content: m.content.slice(0, 200) + "...[truncated]" }; // fires
          });
        }
        export async function turn(llm, messages) {
          return llm.chat({ model, messages: slimOldResults(messages), tools });
        }
    """,
    "cutoff.ts": """
        function prune(messages: Message[], keep = 6) {
          const cutoff = Math.max(0, messages.length - keep);
          for (let i = 0; i < cutoff; i++) {
            const m = messages[i];
            if (m.role === "tool") m.content = m.content.slice(0, 500) + "[cut]"; // fires
          }
        }
        export async function turn(llm, messages) {
          prune(messages);
          return llm.chat({ model, messages, tools });
        }
    """,
    "inline_mask.py": """
        def run(llm, messages):
            for _ in range(20):
                for old in messages[:-6]:
                    if old["role"] == "tool":
                        old["content"] = old["content"][:200]  # fires
                reply = llm.chat(messages, tools=TOOLS)
                messages.append(reply)
    """,
    "old_half.py": """
        def shrink(messages, keep=8):
            old, recent = messages[:-keep], messages[-keep:]
            out = []
            for m in old:
                if m["role"] == "tool":
                    m = {**m, "content": summarize_output(m["content"])}  # fires
                out.append(m)
            return out + recent
        def run(llm, messages):
            return llm.chat(shrink(messages), tools=TOOLS)
    """,
    "rest.py": """
        def trim(messages, limit=30):
            system = [m for m in messages if m["role"] == "system"]
            rest = [m for m in messages if m["role"] != "system"]
            while len(rest) > limit:
                rest.pop(0)  # fires
            return system + rest
        def run(llm, messages):
            return llm.chat(trim(messages), tools=TOOLS)
    """,
    "rest_slice.py": """
        def trim(messages, limit=30):
            head, body = messages[:1], messages[1:]
            if len(body) <= limit:
                return messages
            log.debug("trimming")
            return head + body[-limit:]  # fires
        def run(llm, messages):
            return llm.chat(trim(messages), tools=TOOLS)
    """,
    "excess.ts": """
        export class Agent {
          private messages: Message[] = [];
          private trim() {
            const excess = this.messages.length - MAX_MESSAGES;
            if (excess > 0) this.messages.splice(1, excess); // fires
          }
          async send(text: string) {
            this.messages.push({ role: "user", content: text });
            this.trim();
            return this.provider.chat(this.messages, this.tools);
          }
        }
        const MAX_MESSAGES = 40;
    """,
    "tokens_slice.py": """
        def fit(messages, max_tokens):
            while count_tokens(messages) > max_tokens and len(messages) > 2:
                messages = [messages[0]] + messages[2:]  # fires
            return messages
        def run(llm, messages):
            return llm.chat(fit(messages, 8000), tools=TOOLS)
    """,
    "backwards.ts": """
        function fit(messages: Message[], budget: number) {
          let used = 0;
          let start = messages.length;
          for (let i = messages.length - 1; i >= 0; i--) {
            used += estimateTokens(messages[i]);
            if (used > budget) break; // fires
            start = i;
          }
          return messages.slice(start);
        }
        export async function turn(llm, messages) {
          return llm.chat({ model, messages: fit(messages, 8000), tools });
        }
    """,
    "backwards_range.py": """
        def fit(messages, budget):
            kept, used = [], 0
            for i in range(len(messages) - 1, -1, -1):
                used += count_tokens(messages[i])
                if used > budget:  # fires
                    break
                kept.insert(0, messages[i])
            return kept
        def run(llm, messages):
            return llm.chat(fit(messages, 8000), tools=TOOLS)
    """,
    "entries.py": """
        class Memory:
            def __init__(self, size=20):
                self.size = size
                self._items = []
            def add(self, role, content):
                self._items.append({"role": role, "content": content})
            def get_messages(self):
                return self._items[-self.size:]  # fires
        class Agent:
            def __init__(self):
                self.memory = Memory()
            def ask(self):
                return self.llm.chat(self.memory.get_messages(), tools=TOOLS)
    """,
    "pairs.py": """
        class Agent:
            def ask(self, text):
                messages = [{"role": "system", "content": RULES}]
                for turn in self.history[-10:]:  # fires
                    messages.append({"role": turn.role, "content": turn.text})
                messages.append({"role": "user", "content": text})
                return self.backend.run(messages)
    """,
    "trim_messages.py": """
        from langchain_core.messages import trim_messages
        def call_model(state):
            messages = trim_messages(  # fires
                state["messages"], max_tokens=4000, strategy="last", token_counter=len
            )
            return {"messages": [model.invoke(messages)]}
    """,
    "react.tsx": """
        export function App() {
          const [messages, setMessages] = useState([]);
          const submit = async (text) => {
            const history = messages.filter(isChat).slice(-20).map(toPlain); // fires
            await runAgent({ prompt: text, history });
          };
        }
        async function runAgent({ prompt, history }) {
          return streamText({ model, messages: [...history, user(prompt)], tools });
        }
    """,
    "slice_assign.py": """
        def run(llm, messages):
            while True:
                if len(messages) > 41:
                    messages[1:] = messages[-40:]  # fires
                reply = llm.chat(messages, tools=TOOLS)
    """,
    "del_mid.py": """
        def run(llm, messages):
            while True:
                if len(messages) > 41:
                    del messages[1:-40]  # fires
                reply = llm.chat(messages, tools=TOOLS)
    """,
    "cursor.py": """
        MAX_TOKENS = 90_000
        def trim(messages, total):
            cut = 1
            while total > MAX_TOKENS:  # fires
                total -= count(messages[cut])
                cut += 1
            del messages[1:cut]
        def run(llm, messages):
            trim(messages, count(messages))
            return llm.chat(messages, tools=TOOLS)
    """,
    "cursor_to_low_mark.py": """
        def trim(messages, total, target_tokens):
            cut = 1
            while total > target_tokens:
                total -= count(messages[cut])
                cut += 1
            del messages[1:cut]
        def run(llm, messages):
            trim(messages, count(messages), 20_000)
            return llm.chat(messages, tools=TOOLS)
    """,
    "backstop.py": """
        def fit(messages, context_window):
            kept, used = [], 0
            for message in reversed(messages):
                used += count_tokens(message)
                if used > context_window:
                    break
                kept.insert(0, message)
            return kept
        def run(llm, messages):
            return llm.chat(fit(compact(messages), llm.size), tools=TOOLS)
    """,
    "client_asks.py": """
        def serve(llm, body, history):
            if body.get("truncation") == "auto":
                history = history[-100:]
            return llm.chat(history, tools=TOOLS)
    """,
    "switched_off.py": """
        def recent(messages, limit=50):
            return messages[-limit:]
        def run(llm, messages):
            return llm.chat(recent(messages, limit=0), tools=TOOLS)
    """,
    "by_turns.py": """
        def recent_turns(messages, keep=6):
            starts = [i for i, m in enumerate(messages) if m["role"] == "user"]
            if len(starts) <= keep:
                return messages
            return messages[starts[-keep] :]  # fires
        def run(llm, messages):
            return llm.chat(recent_turns(messages), tools=TOOLS)
    """,
    "by_turns.ts": """
        function recentTurns(messages: Message[], keep = 6) {
          const starts = messages.flatMap((m, i) => (m.role === "user" ? [i] : []));
          const from = starts[starts.length - keep] ?? 0;
          return messages.slice(from); // fires
        }
        export const run = (llm, messages) => llm.chat({ model, messages: recentTurns(messages) });
    """,
    "getter.js": """
        export class Session {
          #messages = [];
          add(message) {
            this.#messages.push(message);
            if (this.#messages.length > this.maxMessages) {
              const keep = this.maxMessages - 1;
              this.#messages = [this.#messages[0], ...this.#messages.slice(-keep)]; // fires
            }
          }
          ask() { return ollama.chat({ model, messages: this.#messages }); }
        }
    """,
    "per_user.js": """
        const conversations = new Map();
        async function reply(id, text) {
          const history = conversations.get(id);
          history.push({ role: "user", content: text });
          while (history.length > 20) history.shift(); // fires
          return openai.chat.completions.create({ model, messages: [SYSTEM, ...history] });
        }
    """,
    "drops_groups.py": """
        def fit(messages, max_tokens):
            groups = group_by_turn(messages[1:])
            while len(groups) > 1 and count_tokens(groups) > max_tokens:
                groups.pop(0)  # fires
            return messages[:1] + [m for group in groups for m in group]
        def run(llm, messages):
            return llm.chat(fit(messages, 8000), tools=TOOLS)
    """,
    "indices.py": """
        def stub_old_results(messages, keep=3):
            indices = [i for i, m in enumerate(messages) if m["role"] == "tool"]
            for i in indices[:-keep]:
                messages[i] = {**messages[i], "content": STALE}  # fires
        def run(llm, messages):
            stub_old_results(messages)
            return llm.chat(messages, tools=TOOLS)
    """,
    "new_message.py": """
        def compress_old(messages, keep=6):
            out = []
            for i, m in enumerate(messages):
                if isinstance(m, ToolMessage) and i < len(messages) - keep:
                    m = ToolMessage(content=m.content[:200] + "...", tool_call_id=m.id)  # fires
                out.append(m)
            return out
        def node(state):
            return llm.invoke(compress_old(state["messages"]))
    """,
    "drops_tool_traffic.py": """
        class Agent:
            def ask(self, text):
                messages = self.history[-20:] + [{"role": "user", "content": text}]  # fires
                return self.executor.invoke({"input": text, "chat_history": messages})
    """,
    "gemini_chat.js": """
        async function reply(history, text) {
          const chat = model.startChat({ history: history.slice(-10) }); // fires
          return chat.sendMessage(text);
        }
    """,
    "window_memory.py": """
        from langchain.memory import ConversationBufferWindowMemory
        memory = ConversationBufferWindowMemory(k=5)  # fires
    """,
    "fits_if.py": """
        def fit(messages, max_chars):
            kept, used = [], 0
            for message in messages[::-1]:
                if used + len(message["content"]) <= max_chars:  # fires
                    kept.append(message)
                    used += len(message["content"])
                else:
                    break
            return kept[::-1]
        def run(llm, messages):
            return llm.chat(fit(messages, 8000), tools=TOOLS)
    """,
    "reversed_copy.ts": """
        function fit(messages: Message[], maxTokens: number) {
          const kept = [];
          let used = 0;
          for (let i = messages.length - 1; i >= 0; i--) {
            used += estimate(messages[i]);
            if (used > maxTokens) break; // fires
            kept.push(messages[i]);
          }
          return kept.reverse();
        }
        export const run = (llm, messages) => llm.chat({ model, messages: fit(messages, 8000) });
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "history-rewrite")
