import { type ChildProcess, spawn } from "node:child_process";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { activationEvents } from "../package.json";
import { findServer } from "./executable";

const DOCUMENTS = ["file", "untitled"].flatMap((scheme) =>
  activationEvents
    .filter((event) => event.startsWith("onLanguage:"))
    .map((event) => ({ scheme, language: event.replace("onLanguage:", "") })),
);
// The server asks for notebooks itself. This gives their cells hovers and fixes.
const NOTEBOOK = "jupyter-notebook";
const CELLS = { notebook: NOTEBOOK, language: "markdown" };

const STOP_MILLISECONDS = 1000;

let attempts = 0;
let client: LanguageClient | undefined;
let server: ChildProcess | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("coherlint");
  const status = vscode.window.createStatusBarItem("coherlint", vscode.StatusBarAlignment.Right);
  status.name = "coherlint";

  const refresh = () => showStatus(status);
  const restart = () => start(output, refresh);
  context.subscriptions.push(
    output,
    status,
    vscode.commands.registerCommand("coherlint.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("coherlint.serverPath")) void restart();
    }),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.onDidChangeActiveNotebookEditor(refresh),
    vscode.languages.onDidChangeDiagnostics(refresh),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  const [stopping, running] = [client, server];
  client = server = undefined;
  // A server that hangs never answers, so it is ended whether it stopped or not.
  await stopping?.dispose(STOP_MILLISECONDS).catch(() => undefined);
  running?.kill("SIGKILL");
}

async function start(output: vscode.OutputChannel, refresh: () => void): Promise<void> {
  const attempt = ++attempts;
  await deactivate();
  if (attempt !== attempts) return;
  const command = findServer();
  if (command) {
    const launch = async () => {
      if (attempt !== attempts) throw new Error("A newer server has been started.");
      return (server = spawn(command, { cwd: homedir() }));
    };
    client = new LanguageClient("coherlint", launch, {
      documentSelector: [...DOCUMENTS, CELLS],
      outputChannel: output,
      initializationOptions: { trusted: vscode.workspace.isTrusted },
    });
    client.onDidChangeState(refresh);
    // The client reports its own failure to start.
    void client.start().then(refresh, refresh);
  } else {
    void explainMissingServer();
  }
  refresh();
}

async function explainMissingServer(): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    "coherlint-lsp was not found. Run `pipx install .` in a checkout of coherlint, " +
      "or set coherlint.serverPath to where it is installed.",
    "Open Settings",
    "Try Again",
  );
  if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "coherlint.serverPath");
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("coherlint.restart");
  }
}

/** The active page, or the cells of the active notebook. */
function shownDocuments(): vscode.TextDocument[] {
  const notebook = vscode.window.activeNotebookEditor?.notebook;
  if (notebook?.notebookType === NOTEBOOK) return notebook.getCells().map((cell) => cell.document);
  const document = vscode.window.activeTextEditor?.document;
  return document && vscode.languages.match(DOCUMENTS, document) ? [document] : [];
}

function showStatus(status: vscode.StatusBarItem): void {
  const shown = shownDocuments();
  if (!shown.length) {
    status.hide();
    return;
  }
  if (client?.state === State.Running) {
    const count = shown.flatMap(({ uri }) => client?.diagnostics?.get(uri) ?? []).length;
    status.text = count ? `$(warning) coherlint: ${count}` : "$(check) coherlint";
    status.tooltip = "Show the findings";
    status.command = "workbench.actions.view.problems";
  } else {
    const starting = client?.state === State.Starting;
    status.text = starting ? "$(sync~spin) coherlint" : "$(error) coherlint";
    status.tooltip = starting ? "Starting. Click to restart." : "Not running. Click to restart.";
    status.command = "coherlint.restart";
  }
  status.show();
}
