# What is known about settings. Each value is a list of words separated by white space.
# A name is compared by its parts: `pollIntervalMs` has `poll`, `interval` and `ms`.

# A name with one of these parts is a monitor, interval, timeout or limit setting.
limits: >
  max maximum limit limits timeout timeouts interval ttl budget threshold cooldown deadline
  retries delay concurrency cap
# So is a name in which one of these pairs stands.
limit_pairs: >
  keep+recent keep+last keep+messages keep+turns history+size truncate+length truncate+chars
  truncation+length compact+tokens compaction+tokens retry+attempts retry+count history+length
  context+size result+lines output+lines output+chars compact+at warn+at poll+seconds
  last+messages keep+tail keep+alive poll+ms poll+sec prune+minimum prune+protect
  retention+days after+days reserve+tokens reserved+tokens stop+at alert+at
# ... unless it also has one of these: it then measures, or concerns looks.
not_limits: >
  width height reached exceeded hit remaining used seen observed count_so_far
  id is has should enabled enable at last current actual spent exit
# ... or ends in one of these: it is then what the program says when a limit is reached.
notices: error message code
# A window is a limit when it is on one of these.
windows: context history memory token tokens
# A constant or a field with one of these parts is about a user interface, or a type's range.
looks: >
  animation anim blink cursor debounce toast tooltip spinner scroll click press redraw fps frame
  color font px pixels display fade blur int uint
# An object whose name ends in one of these holds what a model or a client has sent, and no settings.
arguments: args kwargs arguments input params parameters request req body payload parsed validated
# A function with one of these decorators is called with its own parameters, by a framework.
entry_points: tool command function_tool callback staticmethod classmethod
# With one of these parts, a list of names says which settings there are, and reads none.
catalogues: valid allowed known settable editable int integer numeric
# A function whose name begins with one of these, or has one of the next, keeps to a limit.
enforcers: validate check should exceeds exceeded cleanup clean evict limit cap clip over can
upkeep: trim prune compact compaction compress truncate window summarize fit enforce
# So does a getter with one of these, which gives a window of them.
histories: messages history
# A web framework or an editor calls what a module with one of these names exports.
framework_modules: route page layout middleware hooks instrumentation extension handler worker
# A threshold is a limit when it is on one of these.
resources: >
  token tokens context compact compaction compression summarize truncate truncation size bytes chars
  lines output cost budget stall stale idle timeout seconds minutes ms failure failures memory cpu
  summary summarization messages turns steps loop breaker
# Parts that name the pause between two checks, and what is being checked.
pauses: interval delay cooldown
monitors: monitor monitoring poll polling check status watch tick wait progress
# Parts that say nothing of which feature a setting belongs to.
units: >
  ms s sec secs seconds min mins minutes hours enable enabled use auto default on is with num

# A class, object or file with one of these parts in its name holds settings.
holders: >
  config configs configuration conf cfg settings setting options opts defaults limits timeouts
  policy preferences prefs env overrides
# So does a TypeScript type with one of these.
plans: budget strategy
# These parts of a file's name say nothing of what it is about.
module_parts: schema schemas model models types base loader manager file index init
# With one of the holders, these parts name a function that makes a settings object.
loaders: get load parse resolve normalize merge read validate default defaults
# A class with one of these parts does an agent's work, and its fields are its settings.
actors: >
  agent loop runner executor monitor worker supervisor trainer conversation session memory manager
  tool client engine sandbox budget
# With one of these parts after it, the next list's word only says what a class works on.
machines: bus queue handler processor store buffer router service
# A class with one of these parts carries data for a caller, a model or a protocol.
carriers: >
  error exception result response request input output args arguments params event info stats
  status metrics record report payload message dto query snapshot decision
# A field with one of these parts is a limit in any other class,
caps: max timeout limit
# ... unless that has one of these, and so states facts.
facts: model capabilities capability caps spec score schema data parameter button
# Beside a name, these say that its authors know it to have no effect.
disclaimers: deprecated unused reserved ignored compatibility legacy
# Parts that a limit's name can do without: `MAX_OPEN_FILES` and `max_files` are one limit.
qualifiers: concurrent parallel simultaneous active open total allowed
# Headings under which a prompt offers its own options.
option_headings: options parameters inputs arguments settings configuration
# Library base classes that do not read a subclass's fields by name.
plain_bases: BaseModel BaseSettings Struct NamedTuple ABC Generic object

# Options that client libraries take, so that a mapping with one is likely to be handed over whole.
library_options: >
  timeout max_tokens max_output_tokens max_completion_tokens max_new_tokens max_retries retries
  num_retries request_timeout connect_timeout read_timeout budget_tokens thinking_budget max_buffer
  recursion_limit max limit interval delay ttl threshold maximum max_length max_items max_age
  max_connections

# No client library takes an option with one of these parts.
own_parts: theme workspace dir approve confirm history iterations turns steps provider

# Words of code that changes the case of a file's keys.
respellers: camelCase camelcase camelcaseKeys toCamelCase camelize snakeToCamel to_snake alias_generator
# Functions that hand back their argument as a number.
conversions: int float Number parseInt parseFloat round str String abs cast
# Receivers and functions whose arguments are only shown.
logs: >
  logger log logging console print pprint warnings warn echo secho rprint add_row info debug
  print_info
# Methods that take a key and then its value.
setters: add set put
# Functions that write an object out, or copy it, and do nothing with its values.
writers: >
  dump dumps safe_dump stringify copy deepcopy dict assign structuredClone merge deepMerge
  deep_merge update isinstance keys
# A function whose name begins with one of these gives its arguments to another program.
senders: send post request rpc
# Methods and functions that turn an object into a mapping.
exports: model_dump asdict dict vars __dict__ to_dict as_dict toJSON
# Words of Python code in which command-line options may become parameters.
option_spreaders: click vars __dict__
# A function with one of these parts describes an object.
describers: repr status stats info summary describe save serialize show display print
# A function with one of these parts puts its text before a person.
displays: show display print banner
# A component with one of these parts in its name lets a person edit settings.
forms: settings preferences
sleeps: sleep setTimeout setInterval delay wait
# Calls that block until a job ends, beside those that begin with `wait`.
blocks: communicate result
# Flags that ask for a wait, which the default path then plainly does not make.
waiting_flags: watch follow wait daemon loop continuous live tail background block blocking

# Words of a project's code that show it to hold an agent, a prompt or a tool.
agent_words: >
  anthropic Anthropic openai OpenAI litellm langchain langchain_core langgraph llama_index genai
  pydantic_ai crewai autogen smolagents ollama dspy strands agno claude_agent_sdk
  modelcontextprotocol FastMCP fastmcp McpServer mcp system_prompt systemPrompt SYSTEM_PROMPT
  tool_calls toolCalls tool_use input_schema inputSchema generateText streamText llm LLM
  AgentConfig AgentSettings

# Files that an outside program reads: hosts, CI services, build tools and deployment.
foreign_folders: >
  .github .gitlab .circleci .buildkite .azure .devcontainer .vscode .idea .husky .cargo .changeset
  k8s kubernetes helm charts manifests terraform ansible grafana prometheus
  fixtures schemas evals docs runs outputs results artifacts checkpoints wandb
# Folders in which a module of settings that no code imports is for a deployed program.
deploy_folders: docker deploy deployment deployments infra
# A file or a folder with one of these names holds stand-ins, a site's build or a screen's looks.
asides: testing mock mocks fake fakes fixtures docs
# Folders whose constants are for a screen.
screens: ui tui
# Folders of text for a user interface.
translation_folders: locales locale i18n translations
# Folders of a skill that hold files for the user's own product.
sample_folders: templates assets examples references
# Folders in which a host reads the top-level settings file.
host_folders: .claude .codex .gemini .cursor .opencode .pi .continue .qwen .kiro .windsurf .roo
host_files: settings config mcp hooks environment cli
# The first part of a file's name, without a leading dot.
foreign_files: >
  package tsconfig jsconfig pyproject cargo docker compose azure gitlab bitbucket travis codecov
  renovate dependabot mkdocs vercel netlify wrangler fly serverless firebase biome eslintrc deno
  turbo nx jest vitest playwright cypress pre opencode aider mcp plugin marketplace manifest
  openapi swagger litellm promptfooconfig ctxlint supabase app railway render nixpacks
  heroku amplify langgraph
# A document with one of these top-level keys is a pipeline, a manifest or a schema.
foreign_keys: >
  apiVersion jobs stages services openapi swagger $defs definitions properties mcpServers
  compilerOptions model_list scrape_configs permissions statusLine
# Sections whose content is handed to another program.
foreign_sections: env environment kwargs params args headers extra body properties
# Environment variables that a host, an SDK or a runtime reads, by their first part.
foreign_variables: >
  CLAUDE ANTHROPIC BASH MCP OPENAI AZURE AWS GOOGLE GEMINI CODEX OPENCODE LITELLM LANGCHAIN
  LANGSMITH LANGFUSE OLLAMA VLLM HF OTEL SENTRY NODE NPM UV PIP UVICORN GUNICORN CELERY POSTGRES
  REDIS DOCKER COMPOSE PLAYWRIGHT
foreign_names: MAX_THINKING_TOKENS MAX_MCP_OUTPUT_TOKENS API_TIMEOUT_MS WEB_CONCURRENCY

# Keys that a program reads which is not in the project, and that it has stopped reading.
retired_keys: taskOutputMaxChars
# Keys that cap an agent's steps, cost or time.
loop_caps: >
  step_limit max_steps max_turns max_iterations max_iter max_session_turns max_rounds cost_limit
  max_cost max_budget_usd max_budget max_budget_per_task time_limit wall_time_limit_seconds
  max_execution_time max_time_minutes per_instance_cost_limit per_instance_call_limit
# The values of a flag.
off_values: false off no 0 disabled
on_values: true on yes 1 enabled
# Values that switch a cap off.
no_cap: unlimited infinite inf .inf infinity none
# A document with one of these keys defines an agent.
agent_keys: >
  system system_prompt system_message system_template instructions instruction backstory tools agent
  agents
# Keys that choose a cache lifetime.
lifetime_keys: cache_ttl prompt_cache_ttl ttl cache_retention prompt_cache_retention

# A key, or a file's name, with one of these parts holds a system prompt.
system_parts: system instructions instruction backstory persona preamble developer
# ... unless it also has one of these.
turn_parts: user human turn observation instance task reminder error
# Names of a template's slots that change within a day, with the noun for each.
clock_slots: >
  now utcnow time datetime date_time timestamp current_time current_datetime current_date_time
  current_timestamp local_time now_iso strftime_now
id_slots: uuid uuid4 random request_id trace_id nonce
state_slots: git_status todos todo_list step_count turn_count tokens_used remaining_steps

# A tool whose name has one of these parts returns what one of these parameters points at.
reading_verbs: read cat fetch scrape download dump query sql select get
source_parameters: path file filepath filename url uri sql
# A parameter with one of these parts bounds or pages a result.
bounds: >
  limit max maximum offset page cursor start end range head tail top first last count size length
  lines bytes chars
# Words of a description that state a bound, and that promise everything.
stated_bounds: >
  truncated truncates truncate capped limit limited most first last paginated pages summary
  metadata maximum up
wholes: entire whole full complete all every raw
# Tools that make the model wait, and their parameters that say for how long.
waiting_tools: sleep wait pause
