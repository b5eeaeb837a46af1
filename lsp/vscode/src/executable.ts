import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, resolve } from "node:path";
import { workspace } from "vscode";

/** The server's absolute path. Nothing in an untrusted workspace has a say in it. */
export function findServer(): string | undefined {
  const settings = workspace.getConfiguration("coherlint");
  const configured = workspace.isTrusted
    ? settings.get<string>("serverPath")
    : settings.inspect<string>("serverPath")?.globalValue;
  const name = (configured?.trim() || "coherlint-lsp").replace(/^~(?=[/\\])/, homedir());

  let folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  if (isAbsolute(name)) {
    folders = [homedir()];
  } else if (/[/\\]/.test(name)) {
    const root = workspace.workspaceFolders?.[0]?.uri.fsPath;
    folders = root && workspace.isTrusted ? [root] : [];
  }
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  return folders
    .flatMap((folder) => suffixes.map((suffix) => resolve(folder, name + suffix)))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
