import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { tinyModel } from "../../../test/support/tiny-model.js";
import { defaultModels, locate } from "./locate.js";

const [qwen, smol360, smol135] = defaultModels;
const builds = { "m-q4_k_m.gguf": Buffer.from("four"), "m-q8_0.gguf": Buffer.from("eight") };

async function listen(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as any).port}`;
}

async function mockHub(repositories: Record<string, Record<string, Buffer>>) {
  const home = mkdtempSync(join(tmpdir(), "hub-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const hub = { requests: [] as any[], events: [] as any[], send: (response, bytes) => response.end(bytes) };
  const endpoint = await listen((request, response) => {
    hub.requests.push(request);
    const [, id, name] = request.url.match(/^(?:\/api\/models)?\/(.+)\/(?:tree|resolve)\/main\/?(.*)$/);
    if (!repositories[id]) return response.writeHead(403).end();
    if (name) return hub.send(response, repositories[id][name]);
    const files = Object.entries(repositories[id]).map(([path, bytes]) => {
      return { type: "file", path, size: bytes.length, lfs: { oid: createHash("sha256").update(bytes).digest("hex") } };
    });
    response.end(JSON.stringify(files));
  });
  for (const name of ["HF_TOKEN", "HF_HUB_OFFLINE"]) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_ENDPOINT", `${endpoint}/`);
  vi.stubEnv("HF_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const find = (source?, options = {}) => locate(source, { onProgress: (e) => hub.events.push(e), ...options });
  return Object.assign(hub, { find, home, cache: join(home, "summarizer-node") });
}

test("downloads the best default in Q8_0, once", async () => {
  const hub = await mockHub({ [qwen]: builds });
  const [found, twin] = await Promise.all([hub.find(), hub.find()]);
  expect([found.id, readFileSync(found.file, "utf8")]).toEqual([qwen, "eight"]);
  expect(twin).toEqual(found);
  expect(hub.events.at(-1)).toEqual({ stage: "download", model: qwen, done: 5, total: 5 });
  hub.requests.length = 0;
  expect(await hub.find()).toEqual(found);
  expect(hub.requests).toEqual([]);
});

test("falls back to the next default, says so, and then needs no network", async () => {
  const hub = await mockHub({ [smol135]: tinyModel() });
  const found = await hub.find();
  expect([found.id, readFileSync(found.file).toString("latin1", 0, 4)]).toEqual([smol135, "GGUF"]);
  expect(hub.events.filter(({ stage }) => stage === "fallback").map(({ message }) => message)).toEqual([
    expect.stringMatching(`${qwen}.*403.*Trying ${smol360}`),
    expect.stringMatching(`${smol360}.*403.*Trying ${smol135}`),
  ]);
  expect(readdirSync(hub.cache)).toHaveLength(1);
  hub.requests.length = 0;
  expect(await hub.find()).toEqual(found);
  expect(hub.requests).toEqual([]);
  expect(hub.events.at(-1).message).toContain("from the cache");
});

test("names every default when none can be had", async () => {
  const message = expect.stringMatching(defaultModels.join("[^]*"));
  await expect((await mockHub({})).find()).rejects.toMatchObject({ code: "model_unavailable", message });
});

test.each([
  ["broke off", (response, bytes) => response.write(bytes.subarray(0, 2), () => response.destroy())],
  ["damaged", (response, bytes) => response.end(bytes.subarray(0, 2))],
  ["damaged", (response, bytes) => response.end(Buffer.alloc(bytes.length))],
])("a bad download (%s) leaves nothing, and the next try works", async (message, send) => {
  const hub = await mockHub({ "a/b": builds });
  const good = hub.send;
  hub.send = send;
  await expect(hub.find("a/b")).rejects.toThrow(message);
  expect(readdirSync(hub.cache)).toEqual([]);
  hub.send = good;
  expect(readFileSync((await hub.find("a/b")).file, "utf8")).toBe("eight");
});

test("an abort leaves nothing and tries no other model", async () => {
  const hub = await mockHub({ [qwen]: builds, [smol360]: tinyModel() });
  hub.send = (response, bytes) => response.write(bytes.subarray(0, 2));
  const controller = new AbortController();
  const found = hub.find(undefined, { signal: controller.signal, onProgress: () => controller.abort() });
  await expect(found).rejects.toMatchObject({ name: "AbortError" });
  expect(readdirSync(hub.cache)).toEqual([]);
  expect(hub.requests.every(({ url }) => url.includes(qwen))).toBe(true);
});

test("clears what a killed download left, but not one under way", async () => {
  const hub = await mockHub({ "a/b": builds });
  for (const name of [".partial-killed", ".partial-active"]) mkdirSync(join(hub.cache, name), { recursive: true });
  utimesSync(join(hub.cache, ".partial-killed"), 0, 0);
  await hub.find("a/b");
  expect(readdirSync(hub.cache).sort()).toEqual([".partial-active", "a--b.gguf"]);
});

test("sends HF_TOKEN to the hub and not to where it redirects", async () => {
  const hub = await mockHub({ "a/b": builds });
  const storage = await listen((request, response) => response.end(request.headers.authorization ?? "four"));
  hub.send = (response) => response.writeHead(302, { location: storage }).end();
  vi.stubEnv("HF_TOKEN", "test-token");
  expect(readFileSync((await hub.find("a/b/m-q4_k_m.gguf")).file, "utf8")).toBe("four");
  expect(hub.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer test-token", "Bearer test-token"]);
});

test("refuses another architecture before downloading its weights", async () => {
  const hub = await mockHub({ "a/b": tinyModel({ config: { model_type: "gpt2" } }) });
  await expect(hub.find("a/b")).rejects.toThrow('"gpt2" architecture');
  expect(hub.requests.filter(({ url }) => url.endsWith(".safetensors"))).toEqual([]);
});

test("asks the hub nothing for a missing path, or when told to stay offline", async () => {
  const hub = await mockHub({ "a/b": builds });
  for (const path of ["./missing", "missing/model.gguf", "../a/missing", ""]) {
    await expect(hub.find(path)).rejects.toThrow("not a file, a folder or a Hugging Face id");
  }
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(hub.find("a/b")).rejects.toThrow("HF_HUB_OFFLINE");
  expect(hub.requests).toEqual([]);
});

test("caches under cacheDirectory, else HF_HOME, else XDG_CACHE_HOME", async () => {
  const { find, home, cache } = await mockHub({ "a/b": builds });
  vi.stubEnv("XDG_CACHE_HOME", home);
  expect((await find("a/b", { cacheDirectory: home })).file).toBe(join(home, "a--b.gguf"));
  expect((await find("a/b")).file).toBe(join(cache, "a--b.gguf"));
  vi.stubEnv("HF_HOME", undefined);
  expect((await find("a/b")).file).toBe(join(home, "huggingface/summarizer-node/a--b.gguf"));
});

test("converts a folder once, again when it changes, and uses a GGUF file where it lies", async () => {
  const { find, home, events } = await mockHub({});
  for (const [name, bytes] of Object.entries(tinyModel())) writeFileSync(join(home, name), bytes);
  const { file } = await find(home);
  events.length = 0;
  expect([(await find(home)).file, events]).toEqual([file, []]);
  writeFileSync(join(home, "model.safetensors"), tinyModel({ dtype: "F32" })["model.safetensors"]);
  expect((await find(home)).file).not.toBe(file);
  const own = join(home, "own.gguf");
  writeFileSync(own, "");
  expect([(await find(home)).file, (await find(own)).file]).toEqual([own, own]);
});
