import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

/** Keeps n8n on loopback, with its outside calls off. */
const OFFLINE = {
  N8N_LISTEN_ADDRESS: "127.0.0.1",
  N8N_RUNNERS_BROKER_LISTEN_ADDRESS: "127.0.0.1",
  N8N_DIAGNOSTICS_ENABLED: "false",
  N8N_VERSION_NOTIFICATIONS_ENABLED: "false",
  N8N_VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED: "false",
  N8N_TEMPLATES_ENABLED: "false",
  N8N_DYNAMIC_BANNERS_ENABLED: "false",
  N8N_LICENSE_AUTO_RENEW_ENABLED: "false",
  N8N_VERIFIED_PACKAGES_ENABLED: "false",
  N8N_PERSONALIZATION_ENABLED: "false",
  N8N_DISABLED_MODULES: "mcp-registry,instance-ai,agents,otel",
};

export type N8n = Awaited<ReturnType<typeof startN8n>>;

const PACKAGE = join(import.meta.dirname, "..");

/** Starts the real n8n on a new user folder, with the node in `source` packed and installed as a community package. */
export async function startN8n(source = PACKAGE) {
  const host = process.env.SUMMARIZER_N8N_HOST;
  if (!host) throw new Error("Run these tests with: npm run test:n8n");
  const folder = mkdtempSync(join(tmpdir(), "summarizer-n8n-"));
  const nodes = join(folder, ".n8n/nodes");
  await installNode(source, nodes);
  const [port, brokerPort] = await Promise.all([freePort(), freePort()]);
  const url = `http://127.0.0.1:${port}`;
  const env = { ...OFFLINE, N8N_PORT: port, N8N_RUNNERS_BROKER_PORT: brokerPort, N8N_SECURE_COOKIE: "false" };
  let server: ChildProcess;
  let [output, cookie] = ["", ""];
  const running = () => server.exitCode === null && server.signalCode === null;

  async function start() {
    output = "";
    server = spawn(process.execPath, [join(host ?? "", "node_modules/n8n/bin/n8n"), "start"], {
      cwd: folder,
      env: { ...env, PATH: process.env.PATH, HOME: folder, N8N_USER_FOLDER: folder },
    });
    for (const stream of [server.stdout, server.stderr]) stream?.on("data", (data) => (output += data));
    for (const deadline = Date.now() + 400_000; !output.includes("Editor is now accessible"); await setTimeout(250)) {
      if (!running() || Date.now() > deadline) throw new Error(`n8n did not start:\n${output}`);
    }
  }

  async function halt() {
    if (!running()) return;
    server.kill();
    await once(server, "exit");
  }

  /** Calls the API that n8n's editor uses. */
  async function rest(path: string, body?: object) {
    const response = await fetch(`${url}/rest/${path}`, {
      headers: { "content-type": "application/json", cookie },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    cookie = response.headers.get("set-cookie")?.split(";")[0] ?? cookie;
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return (await response.json()).data;
  }

  /** Restarts with today's node. */
  async function upgrade() {
    await halt();
    rmSync(nodes, { recursive: true });
    await installNode(PACKAGE, nodes);
    await start();
  }

  const stop = () => halt().finally(() => rmSync(folder, { recursive: true, force: true }));
  const owner = { email: "owner@example.com", password: `A1-${crypto.randomUUID()}` };
  try {
    await start();
    await rest("owner/setup", { ...owner, firstName: "Test", lastName: "Owner" });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, folder, owner, rest, stop, upgrade, restart: () => halt().then(start), output: () => output };
}

/** n8n's documented manual install: `npm install` in the user folder's `nodes`. */
async function installNode(source: string, nodes: string) {
  const npm = (cwd: string, ...options: string[]) => promisify(execFile)("npm", options, { cwd });
  mkdirSync(nodes, { recursive: true });
  await npm(source, "pack", "--pack-destination", nodes);
  const [packed] = readdirSync(nodes);
  writeFileSync(join(nodes, "package.json"), '{ "name": "installed-nodes", "private": true }');
  await npm(nodes, "install", `./${packed}`, "--offline", "--no-audit", "--no-fund");
}

async function freePort(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return String(port);
}
