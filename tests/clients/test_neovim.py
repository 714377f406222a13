import json

SESSION = """
local function findings()
  return vim.tbl_filter(function(d) return d.code == "volatile-prefix" end, vim.diagnostic.get(0))
end
local function await(count)
  assert(vim.wait(60000, function() return #findings() == count end), "timed out")
end

vim.cmd.edit("wording.py")
await(1)
local seen = {}

vim.api.nvim_buf_set_text(0, 4, 13, 4, 13, { "🛎 é " })
local column = findings()[1].col
assert(vim.wait(60000, function() return findings()[1].col ~= column end), "timed out")
local clock = findings()[1]
seen.underlined = vim.api.nvim_buf_get_text(0, clock.lnum, clock.col, clock.lnum, clock.end_col, {})
seen.route = vim.fs.basename(clock.user_data.lsp.relatedInformation[1].location.uri)

vim.api.nvim_win_set_cursor(0, { clock.lnum + 1, clock.col })
vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:find("^Ignore") end })
await(0)
seen.comment = vim.fn.getline(clock.lnum + 1)
vim.fn.writefile({ vim.json.encode(seen) }, "seen.out")
"""


def test_the_documented_set_up_works(agent, program, repository, run, tmp_path):
    nvim = program("nvim")
    set_up = (repository / "docs/editors.md").read_text().split("```lua")[1].split("```")[0]
    (tmp_path / "init.lua").write_text(set_up)
    (tmp_path / "session.lua").write_text(SESSION, encoding="utf-8")
    env = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    options = "--headless", "-u", tmp_path / "init.lua", "-l", tmp_path / "session.lua"
    run(nvim, *options, cwd=agent, env=env)
    assert json.loads((agent / "seen.out").read_text()) == {
        "underlined": ["datetime.now()"],
        "route": "agent.py",
        "comment": "    # ctxlint: ignore[volatile-prefix]",
    }
