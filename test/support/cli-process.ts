import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "summarizer-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts the command line with none of the developer's keys, threads or models, and no way to download one. */
export function startCli(words: string[], env: NodeJS.ProcessEnv = {}) {
  const home = temporaryFolder();
  return spawn(process.execPath, ["--import", "tsx", "src/cli/main.ts", ...words], {
    cwd: root,
    env: { PATH: process.env.PATH, HOME: home, XDG_DATA_HOME: home, HF_HOME: home, HF_HUB_OFFLINE: "1", ...env },
  });
}

export async function runCli(
  words: string[],
  { input = "", env = {} }: { input?: string; env?: NodeJS.ProcessEnv } = {},
) {
  const child = startCli(words, env);
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const lines = (): any[] =>
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { stdout, stderr, code, lines };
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
