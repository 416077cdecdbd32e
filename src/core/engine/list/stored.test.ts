import { expect, test, vi } from "vitest";
import { createSummarizer, memoryStore } from "../../../index.js";

const chat = (length) =>
  Array.from({ length }, (_, at) => ({
    role: at % 2 ? "assistant" : "user",
    content: `Message ${at}, about boots for walking in the hills when it rains all day long.`,
  }));

test("a turn that changes nothing reads its slot once, and writes nothing", async () => {
  const store = memoryStore();
  const summarizer = createSummarizer({ model: () => "A summary." });
  await summarizer.prepare(chat(101), { store });
  const [load, commit] = [vi.spyOn(store.slots, "load"), vi.spyOn(store.slots, "commit")];
  const { report } = await summarizer.prepare(chat(103), { store });
  expect([report.summary, report.summarized, load.mock.calls.length, commit.mock.calls]).toEqual([
    "A summary.",
    false,
    1,
    [],
  ]);
});

test("processes that take turns give what one would, and write each summary once", async () => {
  async function play(processes) {
    const model = vi.fn(() => `Summary ${model.mock.calls.length}.`);
    const shared = memoryStore();
    const hosts = Array.from({ length: processes }, () => ({ store: { ...shared }, own: createSummarizer({ model }) }));
    const inputs = [];
    for (let turn = 0; turn < 150; turn++) {
      const { store, own } = hosts[turn % processes];
      inputs.push((await own.prepare(chat(2 * turn + 1), { store })).messages);
    }
    return { inputs, calls: model.mock.calls.length };
  }
  const alone = await play(1);
  expect(alone.calls).toBeGreaterThan(3);
  expect(await play(3)).toEqual(alone);
});

const document = (name) => ({ type: "file", file: { file_data: `data:text/plain;base64,${btoa(`For ${name}.`)}` } });
const photo = (name) => ({ type: "image_url", image_url: { url: `https://example.com/get?id=${name}` } });
const withFile = (file, length) =>
  chat(length).with(0, { role: "user", content: [file, { type: "text", text: "Read it." }] });
const namesFile = () =>
  vi.fn(({ messages }) => `The customer sent a file of ${JSON.stringify(messages).match(/Ana|Luis/)}.`);

test.each([document, photo])("the same words about another file get another summary (%o)", async (file) => {
  const [store, model] = [memoryStore(), namesFile()];
  const summaryFor = async (name) =>
    (await createSummarizer({ model }).prepare(withFile(file(name), 101), { store })).report.summary;
  expect([await summaryFor("Ana"), await summaryFor("Luis")]).toEqual([
    "The customer sent a file of Ana.",
    "The customer sent a file of Luis.",
  ]);
  model.mockClear();
  expect([await summaryFor("Ana"), model.mock.calls]).toEqual(["The customer sent a file of Ana.", []]);
});

test("nor the one that was written ahead for it", async () => {
  const summarizer = createSummarizer({ model: namesFile(), background: true });
  const drafts = [];
  const onEvent = (event) => event.type === "summary" && drafts.push(event.background);
  for (let length = 1; drafts.length === 0; length += 2) {
    await summarizer.prepare(withFile(document("Ana"), length), { onEvent });
    await summarizer.idle();
  }
  expect(drafts).toEqual([true]);
  const { report } = await summarizer.prepare(withFile(document("Luis"), 61));
  expect(report.summary).toBe("The customer sent a file of Luis.");
});

test.each([
  ["a Uint8Array", (bytes) => bytes],
  ["an ArrayBuffer", (bytes) => bytes.buffer],
])("nor that of a text file of the same length, which came as %s", async (_, as) => {
  const summarizer = createSummarizer({ model: namesFile() });
  const file = (name) => ({
    type: "file",
    mediaType: "text/plain",
    data: as(new TextEncoder().encode(name.padEnd(9))),
  });
  await summarizer.prepare(withFile(file("Ana"), 101), { scope: "ana" });
  await summarizer.prepare(withFile(file("Ana"), 101));
  expect(JSON.stringify((await summarizer.prepare(withFile(file("Luis"), 101))).report)).not.toContain("Ana");
});
