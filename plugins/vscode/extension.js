const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("ctxlint").get("path");
  client = new LanguageClient(
    "ctxlint",
    { command, args: ["server"] },
    // Prompts have many language ids and some have none, so the server decides what it reads.
    { documentSelector: [{ scheme: "file" }] },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Could not start "${command} server". Install ctxlint, or set ctxlint.path.`,
    );
  }
}

async function stop() {
  if (client?.isRunning()) await client.dispose();
}

async function restart() {
  await stop();
  await start();
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("ctxlint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ctxlint.path")) restart();
    }),
  );
  return start();
};

exports.deactivate = stop;
