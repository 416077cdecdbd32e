import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { json, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { isBuilt } from "../../scripts/fingerprint.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "summarizer-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** None of the developer's keys, threads or models, and no way to download one. */
function environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const home = temporaryFolder();
  return { PATH: process.env.PATH, HOME: home, XDG_DATA_HOME: home, HF_HOME: home, HF_HUB_OFFLINE: "1", ...env };
}

/** Starts the built command line, or the sources, which start three times slower, if they have changed since. */
export function startCli(words: string[], env: NodeJS.ProcessEnv = {}) {
  const program = isBuilt() ? ["dist/cli/main.js"] : ["--import", "tsx", "src/cli/main.ts"];
  return spawn(process.execPath, [...program, ...words], { cwd: root, env: environment(env) });
}

interface Run {
  input?: string;
  env?: NodeJS.ProcessEnv;
}

function outcome(stdout: string, stderr: string, code: number) {
  const lines = (): any[] =>
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { stdout, stderr, code, lines };
}

/** For what only a process shows: that it ends by itself, and that the next one finds what it left. */
export async function runCliProcess(words: string[], { input = "", env = {} }: Run = {}) {
  const child = startCli(words, env);
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return outcome(stdout, stderr, code);
}

function replaceEnvironment(env: NodeJS.ProcessEnv): void {
  // Key by key, because `homedir()` does not see an object that is put in the place of `process.env`.
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}

let runs = 0;
let isRunning = false;

/** Runs the command line in this process, and lends it the arguments, the streams and the environment. */
export async function runCli(words: string[], { input = "", env = {} }: Run = {}) {
  if (isRunning) throw new Error("Commands in one process run one at a time. Use runCliProcess.");
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = Promise.all([text(stdout), text(stderr)]);
  const lent = { argv: [process.execPath, "main.js", ...words], stdin: new PassThrough().end(input), stdout, stderr };
  const own = Object.keys(lent).map((name) => [name, Object.getOwnPropertyDescriptor(process, name)] as const);
  const ownEnv = { ...process.env };
  let code: number;
  replaceEnvironment(environment(env));
  for (const [name, value] of Object.entries(lent)) Object.defineProperty(process, name, { value, configurable: true });
  isRunning = true;
  try {
    // A module is evaluated once for each address.
    await import(/* @vite-ignore */ `${join(root, "src/cli/main.ts")}?run=${runs++}`);
    code = Number(process.exitCode ?? 0);
  } finally {
    isRunning = false;
    process.exitCode = undefined;
    for (const [name, descriptor] of own) Object.defineProperty(process, name, descriptor);
    replaceEnvironment(ownEnv);
    Reflect.deleteProperty(globalThis, "AI_SDK_LOG_WARNINGS");
    stdout.end();
    stderr.end();
  }
  return outcome(...(await printed), code);
}

/** A scripted OpenAI-compatible server on loopback. `reply` returns the text, or the status to fail with. */
export async function scriptedProvider(reply: (body: any) => string | number | Promise<string>) {
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    const body: any = await json(request);
    requests.push(body);
    const content = await reply(body);
    if (typeof content === "number") return void response.writeHead(content).end('{"error":{"message":"Refused"}}');
    const choice = {
      index: 0,
      finish_reason: "stop",
      [body.stream ? "delta" : "message"]: { role: "assistant", content },
    };
    const answer = JSON.stringify({ id: "1", choices: [choice] });
    response.setHeader("content-type", body.stream ? "text/event-stream" : "application/json");
    response.end(body.stream ? `data: ${answer}\n\ndata: [DONE]\n\n` : answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { model: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1#scripted`, requests };
}
