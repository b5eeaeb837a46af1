import { type ChildProcess, spawn } from "node:child_process";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { activationEvents } from "../package.json";
import { findServer } from "./executable";

const DOCUMENTS = ["file", "untitled"].flatMap((scheme) =>
  activationEvents.map((event) => ({ scheme, language: event.replace("onLanguage:", "") })),
);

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
      documentSelector: DOCUMENTS,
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

function showStatus(status: vscode.StatusBarItem): void {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !vscode.languages.match(DOCUMENTS, document)) {
    status.hide();
    return;
  }
  if (client?.state === State.Running) {
    const count = client.diagnostics?.get(document.uri)?.length ?? 0;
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
