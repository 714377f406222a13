# Where values come from, in the languages' own libraries and in common ones.
# A name that starts with a dot is a method of any object that the project does not define.
sources:
  clock:
    [datetime.datetime.now, datetime.datetime.utcnow, datetime.datetime.today, time.time,
     time.time_ns, time.strftime, time.ctime, time.asctime, time.localtime, time.gmtime,
     time.monotonic, arrow.now, arrow.utcnow, pendulum.now, django.utils.timezone.now,
     pandas.Timestamp.now, Date, Date.now, luxon.DateTime.now, luxon.DateTime.local,
     luxon.DateTime.utc, moment, dayjs, Temporal.Now.instant, Temporal.Now.zonedDateTimeISO]
  random:
    [uuid.uuid1, uuid.uuid4, uuid.uuid7, uuid.v4, uuid.v7, secrets.token_hex, secrets.token_urlsafe,
     os.urandom, random.random, random.randint, random.choice, random.choices, random.sample,
     crypto.randomUUID, crypto.randomBytes, nanoid.nanoid, ulid.ulid, Math.random]
  gauge:
    [os.freemem, os.uptime, os.loadavg, os.getloadavg, process.uptime, process.memoryUsage,
     psutil.cpu_percent]
  # Node sorts a directory's names, so `readdir` is not here.
  listing: [os.listdir, os.scandir, os.walk, glob.glob, glob.iglob, .iterdir, .glob, .rglob]
  # These give their matches as they come. `glob.sync` is not here: it sorts up to version 8.
  file-search:
    [fast-glob, fast-glob.glob, fast-glob.async, fast-glob.sync, fast-glob.globSync, glob.globSync,
     globby.globby, globby.globbySync, tinyglobby.glob, tinyglobby.globSync,
     fs/promises.glob, fs.promises.glob, fs.globSync,
     bun.Glob().scan, bun.Glob().scanSync, Bun.Glob().scan, Bun.Glob().scanSync]
  tool-listing:
    [.list_tools, .listTools, langchain_mcp_adapters.tools.load_mcp_tools,
     langchain_mcp_adapters.client.MultiServerMCPClient().get_tools,
     "@langchain/mcp-adapters.MultiServerMCPClient().getTools",
     ai.experimental_createMCPClient().tools, "@ai-sdk/mcp.createMCPClient().tools",
     "@ai-sdk/mcp.experimental_createMCPClient().tools"]
  completion: [asyncio.as_completed, concurrent.futures.as_completed]
  # The result is a process, or a record with its streams.
  process:
    [subprocess.run, subprocess.Popen, asyncio.create_subprocess_shell,
     asyncio.create_subprocess_exec, asyncio.subprocess.create_subprocess_shell,
     asyncio.subprocess.create_subprocess_exec, anyio.run_process, anyio.open_process, os.popen,
     pexpect.spawn, child_process.spawn, child_process.spawnSync, child_process.exec,
     child_process.execFile, cross-spawn, cross-spawn.spawn, execa, execa.execa, execa.execaSync,
     execa.execaCommand, execa.execaCommandSync, shelljs.exec, node-pty.spawn, Bun.spawn,
     Bun.spawnSync, ssh2.Client().exec]
  # The result is the output itself.
  command-output:
    [subprocess.check_output, subprocess.getoutput, subprocess.getstatusoutput, pexpect.run,
     child_process.execSync, child_process.execFileSync, .exec_command, .exec_run, .execCommand]
  terminal: [os.read]
  file:
    [open, io.open, codecs.open, aiofiles.open, pathlib.Path().open, .read_text, .read_bytes,
     .readFile, .readFileSync, fs.readFile, fs.readFileSync, fs/promises.readFile,
     fs.promises.readFile, fs-extra.readFile, Bun.file, shelljs.cat, pandas.read_csv,
     pandas.read_excel, os.fdopen]
  http:
    [requests.get, requests.post, requests.request, requests.Session().get,
     requests.Session().request, httpx.get, httpx.post, httpx.request, httpx.Client().get,
     httpx.Client().request, httpx.AsyncClient().get, httpx.AsyncClient().post,
     httpx.AsyncClient().request, aiohttp.ClientSession().get, aiohttp.ClientSession().request,
     urllib.request.urlopen, fetch, node-fetch, undici.fetch, axios, axios.get, axios.post,
     axios.request, got, got.got, requests.Session().post, httpx.Client().post,
     aiohttp.ClientSession().post]
  # The whole text of a page or a document, from a browser, a converter or a file service.
  document:
    [.aria_snapshot, .ariaSnapshot, .innerText, .inner_text, .innerHTML, .inner_html, .textContent, .evaluate, .extract_text,
     .export, .export_media, .get_media, .fetchTranscript, .get_transcript, pdf-parse,
     trafilatura.extract, mammoth.extractRawText, youtube-captions-scraper.getSubtitles,
     langchain_community.document_loaders.WebBaseLoader().load,
     langchain_community.document_loaders.PyPDFLoader().load]
  database:
    [.execute, .query, .prepare, .fetch, .all, .raw, .read_sql, .read_sql_query, .unsafe,
     .$queryRawUnsafe]
  mcp: [.call_tool, .callTool]
# Of the Chrome DevTools Protocol.
rpc-methods:
  {Runtime.evaluate: document, DOM.getOuterHTML: document, Accessibility.getFullAXTree: document}
tool-decorators:
  [tool, tool_plain, function_tool, beta_tool, beta_async_tool, register_tool, call_tool,
   kernel_function, ai_function]
tool-factories:
  [tool, Tool, registerTool, register_tool, addTool, add_tool, createTool, defineTool, dynamicTool,
   FunctionTool, function_tool, from_function, from_defaults, StructuredTool, ToolDef,
   ToolDefinition, ToolSpec, create_tool, make_tool, makeTool]
process-modules: subprocess child_process execa Bun pexpect shelljs
# The usual names in projects that have a message class of their own.
system-messages: system_message
tool-messages: tool_message add_tool_result
