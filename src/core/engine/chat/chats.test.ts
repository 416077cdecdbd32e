import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  assistant,
  calling,
  chat,
  codes,
  gated,
  prose,
  result,
  scripted,
  text,
  user,
} from "../../../../test/support/chat.js";
import { createSummarizer, memoryStore } from "../../../index.js";
import { describeChat } from "./describe.js";

const scope = "key";
const NAMES = [{ conversation: "ticket-1" }, { user: "ana" }, { conversation: "ticket-1", user: "ana" }];
const rewriteWarning = ({ report }) => report.warnings.find(({ code }) => code === "history_rewritten")?.message;

function setUp(settings = {}, model = scripted()) {
  const store = memoryStore();
  const summarizer = createSummarizer({ model, ...settings });
  const chats = summarizer.chats(store);
  return {
    store,
    model,
    summarizer,
    chats,
    send: (messages, options = {}) => chats.prepare(messages, { scope, ...options }),
    list: () => store.slots.list({ scope }, { limit: 1000 }),
    show: async (id) => describeChat(await store.slots.load(id)),
  };
}

/** Rounds of a request, a call, its result and a reply. It ends with a result. */
function toolChat(rounds, say = (round) => `Result ${round}. ${prose(60)}`, id = (round) => `c${round}`) {
  const all = Array.from({ length: rounds }, (_, round) => [
    user(`Question ${round}. ${prose(20)}`),
    calling(id(round)),
    result(id(round), say(round)),
    assistant(`Answer ${round}. ${prose(20)}`),
  ]);
  return all.flat().slice(0, -1);
}

/** Plays 40 turns, each as the client reshapes it. */
async function play(conversation, reshape, settings = {}, names = {}) {
  const { send, model, list, summarizer } = setUp(settings);
  const turns = [];
  for (let round = 1; round <= 40; round++) {
    turns.push(await send(reshape(conversation(round), round), names));
    await summarizer.idle();
  }
  return { calls: model.requests.length, chats: (await list()).length, warnings: new Set(turns.flatMap(codes)), turns };
}

describe.each([false, true])("with background %s", (background) => {
  it("gives a growing conversation one chat, and the inputs that a list with state gets", async () => {
    const { turns, chats } = await play(chat, (messages) => messages, { background });
    const alone = createSummarizer({ model: scripted(), background });
    const store = memoryStore();
    for (const [at, turn] of turns.entries()) {
      expect(turn.messages).toEqual((await alone.prepare(chat(at + 1), { store })).messages);
      await alone.idle();
    }
    expect([chats, new Set(turns.map(({ id }) => id)).size]).toEqual([1, 1]);
  });

  it.each([
    ["a note in brackets", () => "[Old tool result content cleared]", undefined],
    ["nothing", () => "", undefined],
    [
      "its start, under a provider's id",
      (content) => content.slice(0, 30),
      (round) => `call_8fKq2LmN0pQrStUvWxYz${round}`,
    ],
  ])(
    "keeps the summary of a named client that replaces old results with %s, and warns an unnamed one",
    async (_, blank, id) => {
      const conversation = (rounds) => toolChat(rounds, undefined, id);
      const steady = await play(conversation, (messages) => messages, { background });
      const blanking = (messages) =>
        messages.map((one, at) =>
          one.role === "tool" && at < messages.length - 8 ? { ...one, content: blank(one.content) } : one,
        );
      for (const names of NAMES) {
        const { calls, chats, warnings } = await play(conversation, blanking, { background }, names);
        expect(calls).toBeGreaterThan(1);
        expect(calls).toBeLessThanOrEqual(steady.calls);
        expect([chats, warnings.has("history_rewritten")]).toEqual([1, false]);
      }
      const { turns } = await play(conversation, blanking, { background });
      expect(turns.map(rewriteWarning).join()).toMatch(/blanks old tool results.*x-summarizer-conversation/);
    },
  );

  it("keeps the summary of a client that adds context to its last message only, and warns an unnamed one", async () => {
    const steady = await play(chat, (messages) => messages, { background });
    const withContext = (messages, round) => messages.with(-1, user(`At 10:${round}. ${messages.at(-1).content}`));
    for (const names of NAMES) {
      const { calls, chats, warnings } = await play(chat, withContext, { background }, names);
      expect(calls).toBeLessThanOrEqual(steady.calls + 1);
      expect(chats).toBeLessThanOrEqual(names.conversation ? 1 : 2);
      expect(warnings.has("history_rewritten")).toBe(false);
    }
    const { calls, turns } = await play(chat, withContext, { background });
    expect(calls).toBeLessThanOrEqual(steady.calls + 1);
    expect(rewriteWarning(turns.at(-1))).toMatch(/last message only.*x-summarizer-conversation/);
  });

  it.each([
    ["a sliding window", (messages) => messages.slice(-41)],
    ["a changing first message", (messages, round) => messages.with(0, user(`At 10:${round}. Hello.`))],
  ])("warns of %s, which keeps one chat once it is named", async (_, reshape) => {
    // On a fast machine, several requests share a millisecond.
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    for (const names of [{}, ...NAMES]) {
      const { turns, chats } = await play(chat, reshape, { background }, names);
      expect(rewriteWarning(turns.at(-1))).toContain("send the whole history");
      if (names.conversation) expect(chats).toBe(1);
      else expect(rewriteWarning(turns.at(-1))).toContain("x-summarizer-conversation");
    }
  });
});

describe("no conversation gets another's summary", () => {
  const echo = () => scripted(({ messages }) => `Seen: ${[...new Set(JSON.stringify(messages).match(/Ana|Luis/g))]}.`);
  const of = (name, rounds, blanked = false) =>
    toolChat(rounds, (round) =>
      round > 0 ? prose(60) : blanked ? "[cleared]" : `The customer is ${name}. ${prose(40)}`,
    );

  it("when only a result differs", async () => {
    const { send } = setUp({}, echo());
    const ana = await send(of("Ana", 12));
    const luis = await send(of("Luis", 12));
    expect(text(ana.messages)).toContain("Ana");
    expect(text(luis.messages)).not.toContain("Ana");
    expect((await send(of("Ana", 13))).id).toBe(ana.id);
    expect((await send(of("Luis", 13))).id).toBe(luis.id);
  });

  it.each(["[]", "Not found", '["none"]', "[404]"])("when the other's result is just %s", async (short) => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    expect(text((await send(of("Ana", 12).with(2, result("c0", short)))).messages)).not.toContain("Ana");
  });

  it.each(["<customer>Luis</customer>", "[LUIS-9922]"])("when the other goes on, with the result %s", async (own) => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    expect(text((await send(of("Ana", 13).with(2, result("c0", own)))).messages)).not.toContain("Ana");
  });

  it.each(["", "Error: access denied"])("when the other's results are all %j", async (same) => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    expect(text((await send(toolChat(12, () => same))).messages)).not.toContain("Ana");
  });

  it.each([
    [null, null],
    ["ana", "luis"],
  ])("when %s and %s go on from one opening at once", async (...users) => {
    const { send, list, show } = setUp({}, echo());
    await send(of("", 1).slice(0, 1));
    const both = ["Ana", "Luis"].map((name, at) =>
      send(of(name, 12).concat(assistant("More?"), user(`No ${at}.`)), { user: users[at] }),
    );
    const [ana, luis] = (await Promise.all(both)).map(({ messages }) => text(messages));
    expect([ana.match(/Seen: .*?\./)[0], luis.match(/Seen: .*?\./)[0]]).toEqual(["Seen: Ana.", "Seen: Luis."]);
    for (const { id, user } of (await list()).filter(({ user }) => user))
      expect((await show(id)).summary.toLowerCase()).toBe(`seen: ${user}.`);
  });

  it("when they part at a result, and again in their last words", async () => {
    const { send } = setUp({}, echo());
    const [ana, luis] = ["Ana", "Luis"].map((name, at) => [
      ...chat(2),
      assistant("Yes."),
      ...of(name, 12),
      assistant(`Bye ${at}.`),
      user("Bye."),
    ]);
    await send(chat(1));
    await send(chat(2));
    await send(ana);
    expect(text((await send(luis)).messages)).not.toContain("Ana");
  });

  const file = (name) => ({
    type: "document",
    source: { type: "text", media_type: "text/plain", data: `For ${name}.` },
  });
  const photo = (name) => ({ type: "image", source: { type: "url", url: `https://example.com/${name}.png` } });
  const returned = (content) => [
    user("Open the ticket."),
    assistant([{ type: "tool_use", id: "c0", name: "open", input: {} }]),
    user([{ type: "tool_result", tool_use_id: "c0", content: [{ type: "text", text: "Here." }, ...content] }]),
  ];
  it.each([
    ["attached", (name) => [user([file(name), { type: "text", text: "Read this." }])]],
    ["returned by a tool", (name) => returned([photo(name)])],
    ["named by a query", (name) => returned([photo(`download?file=${name}`)])],
    ["named by a signed query", (name) => returned([photo(`get?id=${name}&X-Amz-Signature=1`)])],
    ["named by a token", (name) => returned([photo(`get?sig=${name}`)])],
  ])("when only a file differs, %s", async (_, start) => {
    const { send } = setUp({}, echo());
    const [ana, luis] = ["Ana", "Luis"].map((name) => [...start(name), ...chat(20).slice(1)]);
    expect(text((await send(ana)).messages)).toContain("Ana");
    expect(text((await send(luis)).messages)).not.toContain("Ana");
  });

  it.each(NAMES)("but a client that drops a tool's old files keeps its own, with %j", async (names) => {
    const { send, model } = setUp({}, echo());
    const { id } = await send([...returned([photo("Ana")]), ...chat(20).slice(1)], names);
    for (const _ of ["next", "repeated"])
      expect((await send([...returned([]), ...chat(21).slice(1)], names)).id).toBe(id);
    expect(model.requests).toHaveLength(1);
    expect(text((await send([...returned([]), ...chat(21).slice(1)])).messages)).not.toContain("Ana");
  });

  it.each([
    "X-Amz-Date=#&X-Amz-Signature=#",
    "X-Goog-Date=#&X-Goog-Signature=#",
    "sv=2022-11-02&se=#&sig=#",
    "AWSAccessKeyId=#&Signature=#&Expires=#",
    "GoogleAccessId=a&Expires=#&Signature=#",
  ])("and so does one that signs a file's URL again, with %s", async (query) => {
    const { send } = setUp({}, echo());
    const signed = (at) => [user([photo(`Ana.png?${query.replaceAll("#", at)}&v=`)]), ...chat(20 + at).slice(1)];
    expect((await send(signed(0))).id).toBe((await send(signed(1))).id);
  });

  it("nor a correction that was made before there was a summary", async () => {
    const { send, chats } = setUp();
    const pin = (id) => chats.correct({ scope, id }, { pin: ["Ana is owed 40 €"] });
    for (const rounds of [1, 2])
      await expect(pin((await send(chat(rounds))).id)).rejects.toThrow("x-summarizer-conversation");
    expect(await pin((await send(chat(20))).id)).toBe(true);
    for (const names of NAMES) expect(await pin((await send(chat(1), names)).id)).toBe(true);
  });

  it("when the result that told them apart is blanked", async () => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    await send(of("Luis", 12));
    expect(text((await send(of("", 13, true))).messages)).not.toMatch(/Ana|Luis/);
  });

  it("when they are the same for other users or keys", async () => {
    const { send, chats } = setUp();
    const ana = await send(chat(20), { user: "ana" });
    await chats.correct({ scope, id: ana.id }, { pin: ["Ana is owed 40 €"] });
    for (const other of [{ user: "luis" }, {}, { user: "ana", scope: "other key" }]) {
      const { id, messages } = await send(chat(21), other);
      expect([id === ana.id, text(messages).includes("40 €")]).toEqual([false, false]);
    }
    expect(text((await send(chat(21), { user: "ana" })).messages)).toContain("40 €");
  });

  it("when they share a long opening, whose summary is paid for once", async () => {
    const { send, list, model, chats } = setUp();
    const opened = (name) => [...chat(20), assistant("Who is this?"), user(`I am ${name}.`)];
    const ana = await send(opened("Ana"));
    await send(opened("Luis"));
    expect([model.requests.length, (await list()).length]).toEqual([1, 2]);
    await chats.correct({ scope, id: ana.id }, { pin: ["Ana is owed 40 €"] });
    await chats.erase({ scope, id: (await list()).find(({ id }) => id !== ana.id).id });
    expect(text((await send(opened("Eva"))).messages)).not.toContain("40 €");
  });
});

describe("where nobody is named, no conversation goes on under an id that another was given", () => {
  const as = (name, rounds) => [...chat(rounds), assistant("Who is this?"), user(`I am ${name}.`)];

  it.each([1, 3, 20])("when one catches up with the other, after %i rounds alike", async (rounds) => {
    const { send } = setUp();
    const ids = { Ana: [], Luis: [] };
    for (const own of Object.values(ids)) for (let at = 1; at <= rounds; at++) own.push((await send(chat(at))).id);
    expect(ids.Ana).not.toContain((await send(as("Luis", rounds))).id);
    expect(ids.Luis).not.toContain((await send(as("Ana", rounds))).id);
  });

  it("when one edits its first words of its own, five turns on", async () => {
    const { send } = setUp();
    await send([...as("Ana", 20), ...chat(5).slice(1)]);
    const luis = await send(chat(20));
    expect((await send(as("Ana, I mean", 20))).id).not.toBe(luis.id);
  });

  it.each([1, 3, 15])("when one that the server has never seen began with the other's %i rounds", async (rounds) => {
    const { send } = setUp();
    const luis = await send(chat(rounds));
    expect((await send(as("Ana", 20))).id).not.toBe(luis.id);
  });

  it("when the other sends its last request to a second server during its summary", async () => {
    const { model, started, release } = gated();
    const { send, store } = setUp({}, model);
    await send(chat(3));
    const ana = send([...chat(3), ...Array(20).fill(assistant(prose(60))), user("I am Ana.")]);
    await started;
    const luis = await createSummarizer({ model }).chats(store).prepare(chat(3), { scope });
    release();
    expect((await ana).id).not.toBe(luis.id);
  });

  it("when two servers summarize the same opening at once", async () => {
    const servers = [gated(), gated()];
    const store = memoryStore();
    const send = (at, messages) =>
      createSummarizer({ model: servers[at].model }).chats(store).prepare(messages, { scope });
    const ana = send(0, chat(20));
    await servers[0].started;
    const luis = send(1, chat(20));
    await servers[1].started;
    servers[0].release();
    await ana;
    servers[1].release();
    const { id } = await luis;
    expect((await send(0, as("Ana", 20))).id).not.toBe(id);
  });
});

describe("a conversation's name", () => {
  it("holds within its key, and for the first customer to use it", async () => {
    const { send, chats } = setUp();
    const ana = { conversation: "1", user: "ana" };
    const { id } = await send(chat(20), ana);
    await chats.correct({ scope, id }, { pin: ["Ana is owed 40 €"] });
    for (const other of [{ user: "luis" }, { user: null }, { conversation: "2" }, { scope: "other key" }]) {
      const [first, next] = [await send(chat(20), { ...ana, ...other }), await send(chat(21), { ...ana, ...other })];
      expect([first.id === id, next.id === first.id, text(next.messages).includes("40 €")]).toEqual([
        false,
        true,
        false,
      ]);
    }
    expect(text((await send(chat(21), ana)).messages)).toContain("40 €");
  });

  it("goes to one of two customers who claim it at once", async () => {
    const { send } = setUp();
    await send(chat(2), { conversation: "1" });
    const [ana, luis] = await Promise.all(["ana", "luis"].map((user) => send(chat(2), { conversation: "1", user })));
    expect(ana.id).not.toBe(luis.id);
  });
});

describe("a pin, a removal and a person's summary", () => {
  const orders = (rounds) => chat(rounds).with(8, user("My order is PED-48213, and it must arrive by Friday."));
  const edit = (at) => (rounds) => orders(rounds).with(at, user("No, wait."));
  const CHANGES = {
    "an edit five turns back": (rounds) => edit(28)(rounds - 6),
    "an edit behind every summary": edit(2),
    "an edit of the first message": edit(0),
    "a sliding window": (rounds) => orders(rounds).slice(2 * (rounds - 20)),
  };
  async function corrected(names) {
    const set = setUp(
      {},
      scripted(({ messages }) => (text(messages).includes("Corrected.") ? "Corrected. More." : "Gist.")),
    );
    let last;
    for (let rounds = 5; rounds <= 20; rounds++) last = await set.send(orders(rounds), names);
    expect(text(last.messages)).toContain("PED-48213");
    await set.chats.correct(
      { scope, id: last.id },
      { summary: "Corrected.", remove: ["PED-48213"], pin: ["Owed 40 €"] },
    );
    return set;
  }
  const seen = ({ messages }) => ["Owed 40 €", "Corrected.", "PED-48213"].filter((one) => text(messages).includes(one));

  const cases = NAMES.flatMap((names) =>
    Object.keys(CHANGES)
      .slice(0, names.conversation ? 4 : 2)
      .map((change) => [change, names]),
  );
  it.each(cases)("survive %s, with %j", async (change, names) => {
    const { send } = await corrected(names);
    for (const rounds of [21, 22, 23])
      expect(seen(await send(CHANGES[change](rounds), names))).toEqual(["Owed 40 €", "Corrected."]);
  });

  it("follow an unnamed request only if it has all that they were made on, and it is told if not", async () => {
    const { send } = await corrected({});
    expect(codes(await send(chat(1)))).toEqual([]);
    const edited = await send(CHANGES["an edit five turns back"](21));
    expect(seen(edited)).toEqual(["PED-48213"]);
    expect(rewriteWarning(edited)).toMatch(/pins or corrections.*x-summarizer-conversation/);
    for (const _ of ["next", "repeated"]) expect(seen(await send(orders(21)))).toEqual(["Owed 40 €", "Corrected."]);
    expect(seen(await send(orders(22)))).toEqual(["Owed 40 €", "Corrected."]);
  });

  it("stay out of a customer's next conversation, which opens alike", async () => {
    const { send, show } = await corrected({ user: "ana" });
    await send(chat(1), { user: "ana" });
    const { id } = await send([...chat(1), assistant("Hello again."), user("Another matter.")], { user: "ana" });
    expect((await show(id)).pins).toEqual([]);
  });
});

describe("a customer's request that parts from a corrected chat", () => {
  const menu = [user("Start"), assistant("Pick a topic"), user("Orders"), assistant("Tell me")];
  it.each([
    ["in a canned opening", 20, 2, []],
    ["after a canned opening", 20, 4, []],
    ["in the canned opening of a short chat", 5, 2, []],
    ["five turns back in a short chat", 6, 4, ["Owed 40 €"]],
    ["five turns back", 20, 32, ["Owed 40 €", "Corrected."]],
  ])("%s", async (_, rounds, shared, inherited) => {
    const { send, chats, model } = setUp({ maxTokens: 300, maxSummaryTokens: 60 });
    const first = [...menu, ...chat(rounds)];
    const { id } = await send(first, { user: "ana" });
    await chats.correct({ scope, id }, { summary: "Corrected.", pin: ["Owed 40 €"] });
    const { messages } = await send([...first.slice(0, shared), user("Billing")], { user: "ana" });
    const read = JSON.stringify([messages, model.requests]);
    expect(["Owed 40 €", "Corrected."].filter((one) => read.includes(one))).toEqual(inherited);
  });
});

describe.each([...NAMES.map((names) => [{}, names]), [NAMES[1], NAMES[2]]])(
  "a chat of %j that gains %j",
  (from, to) => {
    async function pinned() {
      const set = setUp();
      const { id } = await set.send(chat(20), from);
      await set.chats.correct({ scope, id }, { pin: ["Owed 40 €"] });
      return set;
    }

    it("keeps its summary and pins, and is erased whole", async () => {
      const { send, chats, list, model } = await pinned();
      await send(chat(21), to);
      const { id, messages } = await send(chat(22), to);
      expect([text(messages).includes("40 €"), model.requests.length]).toEqual([true, 1]);
      await chats.erase(to.user ? { scope, user: to.user } : { scope, id });
      expect(await list()).toEqual([]);
    });

    it.each([
      ["the same request", chat(20)],
      ["an edit", chat(21).with(30, user("No, wait."))],
    ])("gives no pin to %s", async (_, messages) => {
      const { send } = await pinned();
      expect(text((await send(messages, to)).messages)).not.toContain("40 €");
    });
  },
);

describe("edits", () => {
  it.each([{}, ...NAMES])("keep the corrections, and a named chat, with %j", async (names) => {
    const { send, chats, show } = setUp();
    await send(chat(19), names);
    const { id } = await send(chat(20), names);
    await chats.correct({ scope, id }, { summary: "Corrected." });
    await send(chat(21), names);
    const edited = await send(chat(21).with(-1, user("No, wait.")), names);
    expect([edited.report.summary, (await show(edited.id)).summary]).toEqual(["Corrected.", "Corrected."]);
    expect(edited.id === id).toBe(NAMES.includes(names));
  });

  it("give two branches that go on a chat each", async () => {
    const { send, model } = setUp();
    for (let rounds = 1; rounds <= 20; rounds++) await send(chat(rounds));
    const branch = (name, rounds) => [
      ...chat(20),
      ...chat(rounds + 1)
        .slice(1)
        .map((one) => ({ ...one, content: `${name} ${one.role}` })),
    ];
    const ids = [];
    const calls = model.requests.length;
    for (let rounds = 1; rounds <= 6; rounds++)
      ids.push([(await send(branch("a", rounds))).id, (await send(branch("b", rounds))).id]);
    expect(ids.at(-1)).toEqual(ids.at(-2));
    expect(new Set(ids.at(-1)).size).toBe(2);
    expect(model.requests.length - calls).toBeLessThanOrEqual(2);
  });
});

describe("what is stored", () => {
  it("lets the retry of a nameless branch use the answers that were paid for", async () => {
    const [controller, model] = [new AbortController(), scripted()];
    const { send } = setUp({ summaryContextWindow: 2000 }, model);
    await send(chat(20));
    const branch = [...chat(20).slice(0, -1), ...chat(120).slice(40).with(0, user("Another thing."))];
    const before = model.prompts.length;
    const onEvent = ({ type }) => type === "progress" && controller.abort();
    await expect(send(branch, { signal: controller.signal, onEvent })).rejects.toThrow();
    await send(branch);
    const asked = model.prompts.slice(before);
    expect(asked.filter((prompt) => prompt === asked[0])).toHaveLength(1);
  });

  it("takes any number of requests at once under one name", async () => {
    const { send } = setUp();
    const edits = Array.from({ length: 40 }, (_, at) => chat(20).with(-1, user(`Edit ${at}`)));
    const turns = await Promise.all(edits.map((messages) => send(messages, { conversation: "ticket-1" })));
    expect(new Set(turns.map(({ id }) => id)).size).toBe(1);
  });

  it.each([{}, ...NAMES])("takes no state with a request, unless the chat is new, with %j", async (names) => {
    const { send, store, summarizer, model } = setUp({ background: true });
    let rounds = 0;
    // Until there is a summary, and a draft of the next.
    while (model.requests.length < 2) {
      await send(chat(++rounds), names);
      await summarizer.idle();
    }
    const commit = vi.spyOn(store.slots, "commit");
    const writesState = () => commit.mock.calls.map(([{ state }]) => state !== undefined);
    await send(chat(rounds), names);
    expect(writesState()).toEqual([false]);
    await send(chat(rounds).with(-1, user("No, wait.")), names);
    expect(writesState()).toEqual(NAMES.includes(names) ? [false, false] : [false, true, false]);
  });

  it("holds no words of a message that is not in the record, recalled or quoted in an error", async () => {
    const { send, store, model } = setUp({ recall: "auto", facts: false });
    const messages = [user("The zeppelin is mauve."), ...chat(20).slice(1, -1), user("Which zeppelin was mauve?")];
    const { id, report } = await send(messages);
    expect(report.recalled[0].text).toContain("zeppelin");
    model.answer = () => Promise.reject(new Error("Cannot read: The zeppelin is mauve."));
    expect(codes(await send([...messages, ...chat(20).slice(1)]))).toContain("model_failed");
    expect(JSON.stringify(await store.slots.load(id))).not.toContain("zeppelin");
  });

  it("is apart from what the library saved under a scope of the same name", async () => {
    const { send, store, summarizer, list } = setUp();
    await summarizer.prepare(chat(20), { store, scope });
    expect((await send(chat(20))).report.summary).toBe("Gist 2.");
    expect([await summarizer.erase(scope, { store }), (await list()).length]).toEqual([1, 1]);
  });

  it("is shown with its record and last report", async () => {
    const { send, show } = setUp();
    const { id, report } = await send(chat(20), { user: "ana", model: "gpt" });
    const { record, summary, tokensAfter } = report;
    expect(await show(id)).toMatchObject({
      id,
      user: "ana",
      model: "gpt",
      length: 39,
      record,
      summary,
      report: { tokensAfter },
    });
  });
});

describe("erasure", () => {
  it.each([{}, ...NAMES])("takes the copies that retries left, and then %j", async (names) => {
    const { send, chats, list } = setUp();
    await chats.correct({ scope, id: (await send(chat(20))).id }, { pin: ["12 Elm Street"] });
    for (const rounds of [20, 21, 21]) await send(chat(rounds));
    const last = await send(chat(22), names);
    // A request that came twice may be another customer's.
    expect(text(last.messages).includes("Elm")).toBe(!NAMES.includes(names));
    expect(await chats.erase({ scope, id: last.id })).toHaveLength(3);
    expect(await list()).toEqual([]);
    expect(text((await send(chat(23))).messages)).not.toContain("Elm");
  });

  it("leaves a chat that another has gone on with, and one that only notes a shared opening", async () => {
    const { send, chats } = setUp();
    for (const rounds of [1, 1, 20]) await send(chat(rounds));
    const ana = await send(chat(21), { user: "ana" });
    const other = await send([...chat(20), assistant("Who is this?"), user("I am Luis.")]);
    for (const { id } of [ana, other]) expect(await chats.erase({ scope, id })).toEqual([id]);
  });

  it("outlasts a summary that a request is waiting for", async () => {
    const { model, started, release } = gated();
    const { send, chats, list } = setUp({}, model);
    const pending = send(chat(20), { user: "ana" });
    await started;
    expect(await chats.erase({ scope, user: "ana" })).toHaveLength(1);
    release();
    expect((await pending).report.summary).toBe("Gist 1.");
    expect(await list()).toEqual([]);
    expect((await send(chat(20), { user: "ana" })).report.summary).toBe("Gist 2.");
  });

  it("stops a summary in the background, whichever summarizer is asked", async () => {
    const { model, release } = gated();
    const { send, store, list, summarizer } = setUp({ background: true }, model);
    let id;
    for (let rounds = 1; model.requests.length === 0; rounds++) ({ id } = await send(chat(rounds)));
    await createSummarizer({ model: "extractive" }).chats(store).erase({ scope, id });
    expect(model.requests[0].signal.aborted).toBe(true);
    release();
    await summarizer.idle();
    expect(await list()).toEqual([]);
  });

  it("and corrections reach only the scope's own chats", async () => {
    const { send, chats, list } = setUp();
    const { id } = await send(chat(20));
    expect(await chats.correct({ scope: "other key", id }, { pin: ["x"] })).toBe(false);
    expect(await chats.erase({ scope: "other key", id })).toEqual([]);
    expect(await list()).toHaveLength(1);
  });
});
