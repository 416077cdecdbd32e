import { describe, expect, test, vi } from "vitest";
import { createSummarizer, memoryStore } from "../src/index.js";
import { assistant, chat, gated, prose, scripted, size, text, user } from "./support/chat.js";

describe("a list", () => {
  const edited = (conversation) => conversation.with(32, user("I changed my mind."));

  test.each([
    ["an edit", edited],
    ["an edit in place", (conversation) => Object.assign(conversation[32], user("I changed my mind.")) && conversation],
    ["a deletion", (conversation) => conversation.toSpliced(32, 2)],
    ["a branch", (conversation) => [...conversation.slice(0, 32), ...chat(14)]],
  ])("after %s behind the cut resumes from the newest checkpoint that still matches", async (_, change) => {
    const [model, conversation] = [scripted(), chat(30)];
    const summarizer = createSummarizer({ model });
    const first = await summarizer.prepare(conversation.slice(0, 29));
    const { state } = await summarizer.prepare(conversation, { state: first.state });
    expect((await summarizer.prepare(change(conversation), { state })).report.summary).toBe("Gist 3.");
    expect(model.prompts[2]).toContain("Gist 1.");
    expect(model.prompts[2]).not.toMatch(/Gist 2\.|Question 16\./);
  });

  test("cut back until it fits is sent whole again", async () => {
    const summarizer = createSummarizer({ model: scripted() });
    const { state } = await summarizer.prepare(chat(15));
    expect((await summarizer.prepare(chat(5), { state })).messages).toEqual(chat(5));
  });

  test("that is carried forward extends its summary, and never stacks another", async () => {
    const model = scripted();
    let messages = chat(1);
    for (let round = 1; round <= 3; round++) {
      ({ messages } = await createSummarizer({ model }).prepare([...messages, ...chat(15).slice(1)]));
      expect(text(messages).match(/Gist \d/g)).toEqual([`Gist ${round}`]);
    }
    expect(model.prompts[2]).toMatch(/<\/transcript>.*Gist 2/s);
  });

  test("that was replaced, and has no state, keeps a value that only its summary showed", async () => {
    const model = scripted((_, call) => (call === 1 ? "The order is ZX-884213." : "Nothing much."));
    const summarizer = createSummarizer({ model, outputMessagesKey: "messages" });
    const { history } = await summarizer.prepare([user("My order is ZX-884213."), assistant("Yes."), ...chat(15)]);
    const { report } = await summarizer.prepare([...history, ...chat(15).slice(1)]);
    expect(report).toMatchObject({
      summary: "Nothing much.",
      facts: expect.arrayContaining([expect.stringContaining("ZX-884213")]),
    });
  });

  test("whose summary comes back in the system option extends it", async () => {
    const summarizer = createSummarizer({ model: scripted(), summaryRole: "system" });
    const { messages, system } = await summarizer.prepare(chat(15), { system: "Be kind." });
    const next = await summarizer.prepare([...messages, ...chat(15).slice(1)], { system });
    expect(next.system).toBe(system?.replace("Gist 1", "Gist 2"));
  });

  test("without state finds its checkpoint in a store, within its scope only", async () => {
    const [model, store] = [scripted(), memoryStore()];
    const prepare = (rounds, scope) => createSummarizer({ model }).prepare(chat(rounds), { store, scope });
    await prepare(15, "shop");
    expect((await prepare(16, "shop")).report).toMatchObject({ summary: "Gist 1.", summarized: false });
    expect((await prepare(16, "bank")).report).toMatchObject({ summary: "Gist 2.", summarized: true });
  });

  test("refuses a state whose quotes are damaged, once it needs them", async () => {
    const summarizer = createSummarizer({ model: scripted() });
    const { state } = await summarizer.prepare(chat(15));
    const damaged = JSON.parse(JSON.stringify(state).replace('"needs":', '"needs":7,"was":'));
    await expect(summarizer.prepare(chat(30), { state: damaged })).rejects.toMatchObject({ code: "invalid_state" });
  });

  test.each([
    ["corrupt", { version: 1, checkpoints: [{ covers: -1 }], pins: [] }, /damaged/],
    ["newer", { version: 4 }, /Upgrade/],
  ])("refuses %s state by name, and a thread does not overwrite it", async (_, state: any, message) => {
    const [summarizer, store] = [createSummarizer({ model: scripted() }), memoryStore()];
    const error = { code: "invalid_state", message: expect.stringMatching(message) };
    await expect(summarizer.prepare(chat(15), { state })).rejects.toMatchObject(error);
    const thread = summarizer.thread("ticket", { store });
    await thread.appendAll(chat(15));
    await store.commit((await store.load("ticket")) as any, JSON.stringify(state));
    await expect(thread.prepare()).rejects.toMatchObject(error);
    expect((await store.load("ticket"))?.state).toBe(JSON.stringify(state));
  });
});

describe.each(["llm_input_messages", "messages"] as const)("a thread into %s", (outputMessagesKey) => {
  async function summarizing() {
    const { model, started, release } = gated();
    const store = memoryStore();
    const open = () => createSummarizer({ model, outputMessagesKey }).thread("ticket", { store });
    await open().appendAll(chat(15));
    const pending = open().prepare();
    await started;
    return { model, store, open, pending, release };
  }

  test("keeps what is appended during a summary", async () => {
    const { open, pending, release } = await summarizing();
    const more = [assistant("One moment."), user("Still there?")];
    await open().append(...more);
    release();
    await pending;
    expect((await open().history()).slice(-2)).toEqual(more);
    expect((await open().prepare()).messages.slice(-2)).toEqual(more);
  });

  test("runs one summary for two calls at once", async () => {
    const { model, open, pending, release } = await summarizing();
    const second = open().prepare();
    release();
    expect((await second).messages).toEqual((await pending).messages);
    expect(model.requests).toHaveLength(1);
  });

  test("stays cleared when it is cleared during a summary", async () => {
    const { open, pending, release } = await summarizing();
    await open().clear();
    await open().append(user("A fresh start."));
    release();
    expect((await pending).messages).toEqual([user("A fresh start.")]);
    expect(await open().history()).toEqual([user("A fresh start.")]);
  });

  test("resumes without summarizing again, reading only its tail", async () => {
    const { model, store, open, pending, release } = await summarizing();
    release();
    const { messages, report } = await pending;
    const read = vi.spyOn(store, "read");
    expect((await open().prepare()).messages).toEqual(messages);
    expect(model.requests).toHaveLength(1);
    expect(read.mock.calls.flatMap(([, ranges]) => ranges)).toEqual([[report.summarizedMessages, 29]]);
  });

  test("loses nothing when its store fails to save a summary", async () => {
    const { store, open, pending, release } = await summarizing();
    vi.spyOn(store, "commit").mockRejectedValueOnce(new Error("disk full"));
    release();
    await expect(pending).rejects.toThrow("disk full");
    expect(await open().history()).toEqual(chat(15));
  });
});

describe("background", () => {
  // Eleven rounds nearly fill the budget, and thirteen exceed it.
  const create = (model) => createSummarizer({ model, background: true });

  test("a turn does not wait for a draft, idle does, and the draft comes in only when it is needed", async () => {
    const { model, started, release } = gated();
    const summarizer = create(model);
    expect((await summarizer.prepare(chat(11))).messages).toEqual(chat(11));
    const done = vi.fn();
    const idle = summarizer.idle().then(done);
    await started;
    expect((await summarizer.prepare(chat(11))).report.waited).toBe(false);
    expect(done).not.toHaveBeenCalled();
    release();
    await idle;
    expect((await summarizer.prepare(chat(11))).messages).toEqual(chat(11));
    const { messages, report } = await summarizer.prepare(chat(13));
    expect(report).toMatchObject({ summary: "Gist 1.", summarized: true, waited: false, usage: { calls: 1 } });
    expect(size(messages)).toBeLessThanOrEqual(1024);
  });

  test("a turn that needs an unfinished draft waits for it, and starts no second one", async () => {
    const { model, started, release } = gated();
    const summarizer = create(model);
    await summarizer.prepare(chat(11));
    await started;
    const pending = summarizer.prepare(chat(13));
    setImmediate(release);
    expect((await pending).report).toMatchObject({ summary: "Gist 1.", waited: true, usage: { calls: 1 } });
  });

  test("an edit discards the draft", async () => {
    const summarizer = create(scripted());
    await summarizer.prepare(chat(11));
    await summarizer.idle();
    const { report } = await summarizer.prepare(chat(13).with(2, user(`I changed my mind. ${prose(30)}`)));
    expect(report).toMatchObject({ summary: "Gist 2.", waited: true });
  });

  test("a draft outlives its process, in the state or in a thread's store", async () => {
    const [summarizer, store] = [create(scripted(() => "The draft.")), memoryStore()];
    await summarizer.thread("ticket", { store }).appendAll(chat(11));
    await summarizer.thread("ticket", { store }).prepare();
    await summarizer.prepare(chat(11));
    await summarizer.idle();
    const state = JSON.parse(JSON.stringify((await summarizer.prepare(chat(11))).state));

    const thread = create(scripted()).thread("ticket", { store });
    await thread.appendAll(chat(13).slice(21));
    for (const { report } of [await thread.prepare(), await create(scripted()).prepare(chat(13), { state })]) {
      expect(report).toMatchObject({ summary: "The draft.", waited: false });
    }
  });

  test("a draft does not bring back a cleared thread", async () => {
    const { model, started, release } = gated();
    const [summarizer, store] = [create(model), memoryStore()];
    const thread = summarizer.thread("ticket", { store });
    await thread.appendAll(chat(11));
    await thread.prepare();
    await started;
    await thread.clear();
    release();
    await summarizer.idle();
    expect(await store.list()).toEqual([]);
    await thread.appendAll(chat(13));
    expect((await thread.prepare()).report.summary).toBe("Gist 2.");
  });
});
