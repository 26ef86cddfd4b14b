// Starts `sprague lsp` for VS Code.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const command = vscode.workspace.getConfiguration("sprague").get("path", "sprague");
  const client = new LanguageClient("sprague", { command, args: ["lsp"] }, { documentSelector: ["sprague"] });
  context.subscriptions.push(client);
  return client.start();
};
