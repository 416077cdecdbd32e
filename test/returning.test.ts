// A customer who comes back. The tickets are model-written.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { createSummarizer, memoryStore } from "../src/index.js";
import { assistant, chat, codes, httpError, scripted, size, text, user } from "./support/chat.js";
import { form } from "./support/notes.js";

const on = (date, ...messages) => messages.map((one) => ({ ...one, createdAt: `2026-${date}T10:00:00Z` }));
const BOOTS = on(
  "03-02",
  user("Las botas del pedido PED-48213 me van pequeñas. No me llaméis por la mañana."),
  assistant("Te enviamos el reemplazo sin coste."),
);
const TENT = on("03-23", user("La tienda del pedido PED-50977 vino rota."), assistant("Te abonamos 30 €."));
const HELLO = on("04-10", user("Hola"));
const NOTES = {
  "PED-48213": "- Pedido PED-48213: botas pequeñas, reemplazo sin coste\n! No llamarla por la mañana",
  "PED-50977": "- Pedido PED-50977: tienda rota, abono de 30 €",
};

/** Notes each order that the transcript names. */
function noting(drop = (_prompt) => "") {
  return scripted(({ messages }) => {
    const prompt = messages.at(-1).content;
    const transcript = prompt.slice(prompt.indexOf("<transcript>"), prompt.indexOf("</transcript>"));
    const notes = Object.entries(NOTES).flatMap(([order, lines]) => (transcript.includes(order) ? lines : []));
    return form(notes.join("\n"), drop(prompt), "Nuria escribe a la tienda.");
  });
}

/** Each host plays a whole ticket, and gives the input for its last request. */
const HOSTS = {
  async thread(summarizer, id, messages, whose) {
    const thread = summarizer.thread(id, whose);
    const asked = messages.findLastIndex(({ role }) => role === "user") + 1;
    await thread.appendAll(messages.slice((await thread.history()).length, asked));
    const prepared = await thread.prepare();
    await thread.appendAll(messages.slice(asked));
    return prepared;
  },
  async list(summarizer, _id, messages, whose) {
    const isAnswered = messages.at(-1).role === "assistant";
    const prepared = await summarizer.prepare(isAnswered ? messages.slice(0, -1) : messages, whose);
    if (isAnswered && summarizer.settings.rememberUsers) await summarizer.remember(messages, whose);
    return prepared;
  },
  async chat(summarizer, _id, messages, { store, user, scope = "" }) {
    const [chats, last] = [summarizer.chats(store), messages.at(-1)];
    const prepared = await chats.prepare(last.role === "user" ? messages : messages.slice(0, -1), { scope, user });
    if (last.role === "assistant") await prepared.noteReply?.(last.content);
    return prepared;
  },
};

function shop(host, settings = {}, model = noting()) {
  const store = memoryStore();
  const written = new Map<string, string>();
  const { commit, erase } = store.slots;
  store.slots.commit = async (change, startedAt) => {
    const result = await commit.call(store.slots, change, startedAt);
    if (result === "saved" && change.state) written.set(change.id, change.state);
    return result;
  };
  store.slots.erase = async (filter) => {
    const erased = await erase.call(store.slots, filter);
    for (const { id } of erased) written.delete(id);
    return erased;
  };
  const summarizer = createSummarizer({ model, rememberUsers: true, ...settings });
  const play = (id, messages, whose = {}) => HOSTS[host](summarizer, id, messages, { store, user: "nuria", ...whose });
  async function stored() {
    const threads = await store.list();
    const messages = await Promise.all(threads.map(({ id }) => store.read(id, [[0, 1e6]])));
    return JSON.stringify([threads, messages, [...written.values()]]);
  }
  return { summarizer, store, model, play, stored };
}

describe.each(Object.keys(HOSTS))("with a %s", (host) => {
  it("a third ticket opens with the notes of the first two, dated and marked, for one call each", async () => {
    const { play, model } = shop(host);
    expect((await play("1", BOOTS)).messages).toEqual(BOOTS.slice(0, 1));
    await play("2", TENT);
    const { report } = await play("3", HELLO);
    expect(report.record).toMatch(
      /earlier conversations.*\nMon 2026-03-02\n.*PED-48213.*No llamarla.*Mon 2026-03-23\n.*PED-50977/s,
    );
    expect([model.requests.length, report.usage.calls, report.waited, report.warnings]).toEqual([2, 1, true, []]);
    expect(model.prompts[0]).toContain("reemplazo sin coste");
  });

  it("they hold still, stay through summaries, and keep within the budget", async () => {
    const { play } = shop(host);
    await play("1", BOOTS);
    let previous: any;
    for (let rounds = 1; rounds <= 25; rounds++) {
      const now = await play("2", chat(rounds));
      expect(text(now.messages)).toContain("No llamarla por la mañana");
      expect(size(now.messages)).toBeLessThanOrEqual(1024);
      if (previous && !now.report.summarized)
        expect(now.messages.slice(0, previous.messages.length)).toEqual(previous.messages);
      expect((await play("2", chat(rounds))).report.usage.calls).toBe(0);
      previous = now;
    }
  });

  it("a ticket that opens as the last did gets the last one's notes too", async () => {
    const { play } = shop(host);
    await play("1", BOOTS);
    await play("2", HELLO);
    await play("2", [...HELLO, assistant("Dime."), ...TENT]);
    expect((await play("3", HELLO)).report.record).toMatch(/PED-48213.*PED-50977/s);
  });

  it("a ticket with the same greeting leaves the last one whole", async () => {
    const { play } = shop(host);
    const greeted = [...HELLO, assistant("Dime.")];
    for (const [id, ticket] of [
      ["1", BOOTS],
      ["2", TENT],
    ] as const) {
      await play(id, HELLO);
      await play(id, [...greeted, ...ticket]);
    }
    expect((await play("3", HELLO)).report.record).toMatch(/PED-48213.*PED-50977/s);
  });

  it("nothing goes to another user or scope, or anywhere by default", async () => {
    const { play } = shop(host);
    await play("1", BOOTS);
    await play("2", HELLO);
    for (const whose of [{ user: "marta" }, { scope: "other" }, { user: undefined }])
      expect((await play(JSON.stringify(whose), HELLO, whose)).messages).toEqual(HELLO);
    const usual = shop(host, { rememberUsers: undefined });
    await usual.play("1", BOOTS);
    expect((await usual.play("2", HELLO)).messages).toEqual(HELLO);
    if (host !== "thread") expect(await usual.stored()).not.toContain("PED-48213");
  });

  it("quotes stand in while the model fails, and a secret is not carried", async () => {
    const failing = scripted(() => Promise.reject(httpError(400)));
    const { play, stored } = shop(host, {}, failing);
    await play("1", [
      user("Mi contraseña es hunter2hunter2."),
      assistant("No la escribas aquí."),
      BOOTS[0],
      assistant("He probado hunter2hunter2."),
    ]);
    const prepared = await play("2", HELLO);
    expect([text(prepared.messages).includes("PED-48213"), codes(prepared)]).toEqual([true, ["model_failed"]]);
    expect(host === "thread" ? text(prepared.messages) : await stored()).not.toContain("hunter2");
  });

  it("a note that the model drops does not come back", async () => {
    const model = noting((prompt) => /\[(\d+)\] - \(earlier conversation\) Pedido PED-48213/.exec(prompt)?.[1] ?? "");
    const { play } = shop(host, {}, model);
    await play("1", BOOTS);
    await play("2", TENT);
    const { record } = (await play("3", HELLO)).report;
    expect([record.includes("PED-48213"), record.includes("No llamarla")]).toEqual([false, true]);
  });

  it("one call forgets the user, and nobody else", async () => {
    const { play, summarizer, store, stored } = shop(host);
    await play("1", BOOTS);
    await play("2", chat(30));
    await play("m", TENT, { user: "marta" });
    expect(await summarizer.erase({ user: "nuria" }, { store })).toBeGreaterThan(0);
    expect(await stored()).not.toMatch(/PED-48213|llamarla|Question|Nuria/);
    expect(await stored()).toContain("PED-50977");
    expect((await play("3", HELLO)).messages).toEqual(HELLO);
  });
});

describe("many tickets", () => {
  it("cost the first reply one call, and a bounded share", async () => {
    const { summarizer, store, model, play } = shop("thread");
    for (let at = 0; at < 30; at++) {
      const messages = [user(`Mi pedido PED-${70000 + at} no llega.`), ...chat(at === 29 ? 400 : 3).slice(1)];
      await summarizer.thread(`old-${at}`, { store, user: "nuria" }).appendAll(messages);
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    const { report } = await play("new", HELLO);
    expect([model.requests.length, report.record.includes("PED-70029")]).toEqual([1, true]);
    expect(report.sections.facts).toBeLessThan(1024 / 3);
  });
});

describe("deleting one conversation", () => {
  it.each(["thread", "chat"])("takes what later ones carried from a %s out of the store", async (host) => {
    const { play, summarizer, store, stored } = shop(host);
    const first = await play("1", BOOTS);
    await play("2", [...TENT, ...chat(30)]);
    await play("3", HELLO);
    if (host === "thread") expect(await summarizer.erase({ thread: "1" }, { store })).toBe(1);
    else await summarizer.chats(store).erase({ scope: "", id: first.id });
    expect(await stored()).not.toMatch(/PED-48213|llamarla/);
    const { record } = (await play("3", HELLO)).report;
    expect([record.includes("PED-48213"), record.includes("PED-50977")]).toEqual([false, true]);
  });

  it("reaches a state that the caller holds, and a note that was merged", async () => {
    const model = noting();
    const { play, summarizer, store } = shop("thread", {}, model);
    await play("1", BOOTS);
    const whose = { store, user: "nuria" };
    let { state, report } = await summarizer.prepare(chat(1), whose);
    model.answer = () => form("- Parcel is the replacement for PED-48213", "", "Nuria asks about PED-48213.");
    ({ state, report } = await summarizer.prepare(chat(12), { ...whose, state }));
    expect(report.record).toContain("Parcel is the replacement");
    await summarizer.thread("1", { store }).clear();
    expect(JSON.stringify((await summarizer.prepare(chat(12), { ...whose, state })).messages)).not.toContain("48213");
  });
});

it.each(["list", "chat"])("a %s whose window slides keeps its earlier notes, for one call", async (host) => {
  const { play, model } = shop(host);
  await play("1", BOOTS);
  for (let rounds = 1; rounds < 9; rounds++) {
    const { record } = (await play("2", chat(rounds).slice(-5))).report;
    expect([record.includes("No llamarla"), record.includes("Question")]).toEqual([true, false]);
  }
  expect(model.requests).toHaveLength(1);
});

it("earlier notes last in a replaced history with no state", async () => {
  const { play, summarizer, store } = shop("list", { outputMessagesKey: "messages" });
  await play("1", BOOTS);
  let history: any[] = [];
  for (const message of chat(30)) {
    history = [...history, message];
    if (message.role !== "user") continue;
    const prepared = await summarizer.prepare(history, { store, user: "nuria" });
    ({ history } = prepared);
    expect(prepared.report.record).toContain("No llamarla");
  }
});

describe("a list's end", () => {
  it("is not filed once its user has been erased, nor taken for an earlier conversation", async () => {
    const { summarizer, stored, store } = shop("list");
    const whose = { store, user: "nuria" };
    const { state } = await summarizer.prepare(BOOTS.slice(0, 1), whose);
    await summarizer.remember(BOOTS, whose);
    const resent = [BOOTS[0], assistant("Te enviamos el reemplazo."), user("¿Cuándo?")];
    expect((await summarizer.prepare(resent, whose)).messages).toEqual(resent);
    await summarizer.erase({ user: "nuria" }, { store });
    await summarizer.remember(BOOTS, { ...whose, state });
    expect(await stored()).not.toContain("PED-48213");
  });
});

it("a new ticket's first message says how long ago the last was", async () => {
  const { play } = shop("thread");
  await play("1", BOOTS);
  expect(text((await play("2", TENT)).messages)).toContain("[Mon 2026-03-23, 21 days later]\n\nLa tienda");
});

describe("a thread's user", () => {
  it("can remove a carried note, for the next tickets too", async () => {
    const { play, summarizer, store } = shop("thread");
    await play("1", BOOTS);
    await play("2", TENT);
    const second = summarizer.thread("2", { store });
    await second.correct({ remove: ["No llamarla por la mañana"] });
    await summarizer.thread("1", { store }).append(assistant("Cerramos este ticket."));
    for (const { report } of [await second.prepare(), await play("3", HELLO)])
      expect([report.record.includes("llamarla"), report.record.includes("PED-48213")]).toEqual([false, true]);
  });

  it("is the only one who opens it", async () => {
    const { play, summarizer, store } = shop("thread");
    await play("1", BOOTS);
    for (const other of [{ user: "marta" }, { scope: "b" }].map((whose) => summarizer.thread("1", { store, ...whose })))
      for (const call of [() => other.prepare(), () => other.history(), () => other.append(...HELLO), other.clear])
        await expect(call()).rejects.toThrow("belongs to another user");
  });

  it("stays erased against an append that began before", async () => {
    const { summarizer, store } = shop("thread");
    const late = summarizer.thread("1", { store, user: "nuria" }).since(Date.now());
    await summarizer.erase({ user: "nuria" }, { store });
    await expect(late.appendAll(BOOTS)).rejects.toMatchObject({ code: "thread_deleted" });
    expect(await store.list()).toEqual([]);
  });
});

it("erase refuses what is unclear, and deletes nothing then", async () => {
  const { play, summarizer, store } = shop("thread");
  await play("ticket-1", BOOTS, { scope: "shop" });
  await expect(summarizer.erase("ticket-1", { store })).rejects.toThrow('{ thread: "ticket-1" }');
  for (const target of [{}, { user: undefined, scope: "shop" }, { user: "" }, undefined])
    await expect(summarizer.erase(target as any, { store })).rejects.toThrow();
  expect(await summarizer.erase({ scope: "shop" }, { store })).toBe(1);
});

describe("a brief", () => {
  const long = [...BOOTS, ...on("03-03", ...chat(20)), assistant("¿Algo más?"), ...TENT, ...on("03-23", user("Vale."))];

  it("tells of all up to the last message, and changes nothing that the agent gets", async () => {
    const [model, store] = [noting(), memoryStore()];
    const thread = createSummarizer({ model }).thread("t", { store });
    await thread.appendAll(long);
    const [{ messages }, stored] = [await thread.prepare(), await store.load("t")];
    const brief = await thread.brief({ focus: "la queja" });
    expect(brief.text).toMatch(
      /^Nuria escribe a la tienda\.\n\n2026-03-02\n- Pedido PED-48213.*2026-03-23\n- Pedido PED-50977/s,
    );
    expect(brief.notes).toContain("No llamarla por la mañana");
    expect(model.requests.at(-1).messages[0].content).toMatch(/take over.*la queja/s);
    expect([await store.load("t"), (await thread.prepare()).messages]).toEqual([stored, messages]);
  });

  it("of a list starts from its state, and says when the model failed", async () => {
    const model = noting();
    const summarizer = createSummarizer({ model });
    expect((await summarizer.brief(BOOTS)).summary).toBe("Nuria escribe a la tienda.");
    const { state } = await summarizer.prepare(long);
    model.answer = () => Promise.reject(httpError(400));
    const { text, warnings } = await summarizer.brief(long, { state });
    expect(text).toMatch(/PED-50977/);
    expect([text.includes("No llamarla"), warnings[0].code]).toEqual([true, "model_failed"]);
    expect((await summarizer.brief([])).text).toBe("");
    model.answer = () => Promise.reject(httpError(429, "slow down", { "retry-after": "60" }));
    await summarizer.brief(TENT);
    expect(codes({ report: await summarizer.brief(TENT) })).toEqual(["stand_in"]);
  });
});

describe("a message on a new day", () => {
  it.each(["llm_input_messages", "messages"])("carries its date, the same on every turn, with %s", async (key) => {
    const summarizer = createSummarizer({ model: scripted(), outputMessagesKey: key as any });
    let { history, state }: any = { history: [] };
    const sent = new Map<string, Set<string>>();
    for (let round = 0; round < 40; round++) {
      const day = `03-${10 + 3 * Math.floor(round / 7)}`;
      const asked = { ...chat(round + 1).at(-1), createdAt: `2026-${day}T10:${10 + round}:00Z` };
      const prepared = await summarizer.prepare([...history, asked], { state });
      ({ state } = prepared);
      history = [...prepared.history, assistant("Sí.")];
      expect(size(prepared.messages)).toBeLessThanOrEqual(1024);
      for (const { content } of prepared.messages.filter(({ createdAt }: any) => createdAt) as any[]) {
        const [, mark = "", name] = /(?:^|\n\n)(\[\w{3} .*\]\n\n)?(Question \d+)\.[^\n]*$/.exec(content);
        sent.set(name, (sent.get(name) ?? new Set()).add(mark));
      }
      expect(text(history)).not.toContain("days later");
    }
    expect([...sent.get("Question 7")]).toEqual(["[Fri 2026-03-13, 3 days later]\n\n"]);
    expect([...sent.values()].map((marks) => [...marks].map(Boolean))).toEqual(
      [...sent.keys()].map((_, at) => [at > 0 && at % 7 === 0]),
    );
  });
});

it("a pin that tips a conversation over the budget costs one summary, not one a turn", async () => {
  const thread = createSummarizer({ model: scripted() }).thread("t");
  await thread.appendAll(chat(12));
  expect(size(chat(12))).toBeLessThan(1024);
  await thread.pin("Llamar solo por la tarde. ".repeat(20));
  expect([(await thread.prepare()).report.usage.calls, (await thread.prepare()).report.usage.calls]).toEqual([1, 0]);
});

it("opens the tickets of format 3", async () => {
  const { play, store, model } = shop("thread");
  const rows = JSON.parse(readFileSync(new URL("fixtures/version-3/tickets.json", import.meta.url), "utf8"));
  for (const { activity, ...row } of rows)
    await store.slots.commit({ ...row, request: { activity, marks: [] } }, Date.now());
  const { record } = (await play("new", HELLO, { scope: "shop" })).report;
  for (const kept of ["PED-48213", "No llamarla", "PED-50977"]) expect(record).toContain(kept);
  expect(model.requests).toHaveLength(1);
});
