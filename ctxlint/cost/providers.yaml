# Weights, cache lifetimes in seconds and minimum cacheable lengths, from each provider's
# documentation. `models` lists the starts of names, up to a hyphen, with dots written as hyphens.
# Later families override earlier ones. A rate that is not given keeps the default of `Rates`.
# `markers` are the keys that set a cache breakpoint in a request, in any SDK's spelling.
# After an edit, run scripts/make_cost_tables.py.
anthropic:
  models: [claude, opus, sonnet, haiku]
  markers: [cache_control, cacheControl]
  rates: {}
  families:
    - models: [claude-3-haiku, claude-3-5-haiku, claude-opus-4-7, claude-mythos-preview]
      rates: {min_prefix: 2048}
    - models: [claude-opus-4-5, claude-opus-4-6, claude-haiku-4-5]
      rates: {min_prefix: 4096}
    - models: [claude-opus-5, claude-fable-5, claude-mythos-5, claude-sonnet-5-5, claude-haiku-5-5]
      rates: {min_prefix: 512}
    - models: [claude-opus-5-5, claude-opus-5-6, claude-sonnet-5-5, claude-sonnet-5-6]
      rates: {cache_read: 0.05}
    - models: [claude-fable-5-1, claude-fable-5-2, claude-mythos-5-2]
      rates: {cache_read: 0.025}

openai:
  models: [gpt, chatgpt, codex, o1, o3, o4]
  markers: [prompt_cache_breakpoint]
  # Before GPT-5.6 an entry lasts 5 to 10 idle minutes for certain, and up to 24 hours at no charge.
  rates:
    {output: 8, cache_write: 1, cache_write_long: 1, long_ttl: 86400, cache_step: 128,
     needs_markers: false}
  families:
    - models: [gpt-4-1, o3, o4, codex]
      rates: {output: 4, cache_read: 0.25}
    - models: [gpt-4o, chatgpt-4o, o1, o3-mini]
      rates: {output: 4, cache_read: 0.5}
    - models: [gpt-5-4, gpt-5-5, gpt-5-6]
      rates: {output: 6}
    - models: [gpt-5-6, gpt-6]
      rates: {cache_write: 1.25, cache_write_long: 2.5, short_ttl: 1800, long_ttl: 43200, cache_step: 1}
    - models: [gpt-6]
      rates: {output: 5}
    - models: [gpt-6-1, gpt-6-2, gpt-6-3]
      rates: {cache_read: 0.05}

google:
  models: [gemini]
  # Implicit caching. Google states no lifetime, so the default stands in.
  rates: {output: 6, cache_write: 1, long_ttl: null, min_prefix: 4096, needs_markers: false}
  families:
    - models: [gemini-2-5]
      rates: {output: 8, min_prefix: 2048}
    - models: [gemini-4]
      rates: {output: 5, cache_read: 0.05}

deepseek:
  models: [deepseek]
  # Entries last "hours to days": one hour is the least that this can mean. No minimum is confirmed.
  rates:
    {output: 4, cache_read: 0.02, cache_write: 1, short_ttl: 3600, long_ttl: null, min_prefix: 0,
     batch: 1, needs_markers: false}
  families:
    - models: [deepseek-v4-pro]
      rates: {output: 3, cache_read: 0.033}

amazon:
  models: [nova]
  markers: [cachePoint]
  rates: {output: 4, cache_read: 0.25, cache_write: 1, long_ttl: null}
