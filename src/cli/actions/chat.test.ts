import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { runCli, runCliProcess, scriptedProvider, temporaryFolder } from "../../../test/support/cli-process.js";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import { sqliteStore } from "../../adapters/stores/sqlite.js";

const SUMMARY = "The customer awaits a parcel.";
const answer = ({ stream }) => (stream ? "\x1b[31mNoted." : SUMMARY);
const long = "The parcel is still on its way to the depot. ".repeat(6);

it("summarizes a piped chat, resumes it, and lists, shows, exports and deletes its thread", async () => {
  const { model, requests } = await scriptedProvider(answer);
  const env = { XDG_DATA_HOME: temporaryFolder(), SUMMARIZER_MODEL: model };
  const words = [
    "chat",
    "-t",
    "ticket-1",
    "--max-tokens",
    "300",
    "--max-summary-tokens",
    "40",
    "--instructions",
    "Be brief.",
  ];
  const first = await runCliProcess(words, { env, input: `My order is PED-48213.\n\n${`${long}\n`.repeat(5)}` });
  expect(first).toMatchObject({
    code: 0,
    stdout: "Noted.\n".repeat(6),
    stderr: expect.stringContaining("New summary"),
  });
  expect(existsSync(join(env.XDG_DATA_HOME, "summarizer-node/threads.db"))).toBe(true);

  const before = requests.length;
  const resumed = await runCliProcess([...words, "--no-background"], {
    env,
    input: "/summary\n/context\n/exit\nUnsent\n",
  });
  expect(resumed.stderr).toContain("resumed at 12 messages");
  expect(resumed.stdout).toMatch(/^Summary of \d+ messages:\nThe customer awaits.*System: Be brief.*PED-48213/s);
  expect(requests).toHaveLength(before);

  const threads = (...words: string[]) => runCli(["threads", ...words], { env });
  expect((await threads("list", "--json")).lines()).toMatchObject([[{ id: "ticket-1", messages: 12 }]]);
  expect((await threads("show", "ticket-1")).stdout).toMatch(/^User: My order is.*The customer awaits/s);
  const { stdout: input } = await threads("export", "ticket-1");
  const [compacted] = (await runCli(["compact", "--json"], { input })).lines();
  expect([compacted.id, compacted.history.length]).toEqual(["ticket-1", 12]);
  expect(await threads("delete", "ticket-1", "typo")).toMatchObject({ code: 1, stdout: "" });
  expect(await threads("delete", "ticket-1")).toMatchObject({ code: 0, stdout: "Deleted 1 thread.\n" });
  expect((await threads("list", "--json")).lines()).toEqual([[]]);
}, 180_000);

it("summarizes on /compact, with a model other than the one that answers", async () => {
  const { model } = await scriptedProvider(answer);
  const words = ["chat", "--json", "--store", "memory", "--model", "extractive", "--agent-model", model];
  const { lines } = await runCli(words, { input: `${long}\n/etc/hosts is missing\n/compact the parcel\n` });
  expect(lines()).toMatchObject([{ finishReason: "stop" }, {}, { summary: expect.stringContaining("parcel") }]);
});

it("saves a background summary before it exits", async () => {
  const slowly = () => new Promise<string>((resolve) => setTimeout(resolve, 1000, SUMMARY));
  const { model, requests } = await scriptedProvider((body) => (body.stream ? "Noted." : slowly()));
  const env = { SUMMARIZER_STORE: join(temporaryFolder(), "threads.db") };
  const words = ["chat", "--model", model, "--max-tokens", "600", "--max-summary-tokens", "40"];
  expect((await runCliProcess(words, { env, input: `${long}\n`.repeat(7) })).stderr).toContain("Finishing a summary");
  const { stderr } = await runCliProcess(words, { env, input: `${long}\n`.repeat(2) });
  expect(stderr).toContain("New summary");
  expect(requests.filter(({ stream }) => !stream)).toHaveLength(1);
});

it("stops a piped chat with 1 when the model refuses", async () => {
  const { model, requests } = await scriptedProvider(() => 401);
  const { code, stderr } = await runCliProcess(["chat", "--model", model], { input: "One\nTwo\n" });
  expect([code, stderr, requests.length]).toEqual([1, expect.stringContaining("did not answer: Refused"), 1]);
});

it("refuses a thread with OpenAI's tool calls before it stores or sends anything", async () => {
  const { model, requests } = await scriptedProvider(answer);
  const path = join(temporaryFolder(), "threads.db");
  const store = sqliteStore(path);
  const call = { id: "1", type: "function", function: { name: "getOrder", arguments: "{}" } };
  const thread = createSummarizer({ model: "extractive" }).thread("default", { store });
  await thread.append({ role: "user", content: "Hi" }, { role: "assistant", content: "Wait.", tool_calls: [call] });
  const { code, stderr } = await runCli(["chat", "--model", model, "--store", path], { input: "Hello\n" });
  expect([code, stderr, requests]).toEqual([1, expect.stringContaining("Nothing was stored"), []]);
  expect(await thread.history()).toHaveLength(2);
  await store.close();
});

it("puts long instructions on top of the default budget", async () => {
  const { model } = await scriptedProvider(answer);
  const words = ["chat", "--model", model, "--store", "memory", "--instructions", long.repeat(20)];
  const { code, stdout } = await runCli(words, { input: "Hello\n/context\n" });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Noted\..*1,\d{3} tokens of a budget of 2,\d{3}\./s)]);
});
