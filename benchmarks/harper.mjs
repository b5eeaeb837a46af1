// Reads a JSON list of Markdown texts, and writes a list of Harper's grammar findings for each.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(`${process.argv[2]}/dist/${name}.js`));
const [{ LocalLinter }, { binary }] = await Promise.all([load("index"), load("binary")]);
const KINDS = new Set(["Agreement", "Grammar", "Miscellaneous", "Repetition", "Typo", "Usage", "WordChoice"]);
const SPELLING = /be written as|compound|Did you mean `/;

const linter = new LocalLinter({ binary });
const found = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  const all = await linter.lint(text, { language: "markdown" });
  const lints = all.filter((lint) => KINDS.has(lint.lint_kind()) && !SPELLING.test(lint.message()));
  found.push(lints.map((lint) => [lint.span().start, lint.message()]));
}
console.log(JSON.stringify(found));
