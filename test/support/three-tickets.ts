// A customer's three tickets, through the library and the server, on any store. The story is model-written.
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSummarizer } from "../../src/index.js";
import type { Database } from "./chat-routes.js";
import { bearer, longChat, mockUpstream, sendEvents, testServer } from "./mock-upstream.js";
import { form } from "./notes.js";

const NURIA = "nuria+1@example.com/es";
const SHOP = "shop";
const BOOTS = [
  "Las botas del pedido PED-48213 me van pequeñas.",
  "Lo siento. ¿Quieres un vale o cambiarlas?",
  "Cambiarlas. Y no me llaméis por la mañana.",
  "Te enviamos el reemplazo el jueves, sin coste.",
];
const TENT = ["La tienda del pedido PED-50977 vino rota.", "Te abonamos treinta euros esta semana."];
const HELLO = ["Hola, ¿hay novedades?", "Ahora lo miro."];
/** What the summary model notes, by the words that it must have read. */
const NOTES = {
  "PED-48213": "- Pedido PED-48213: botas pequeñas",
  llaméis: "! No llamarla por la mañana",
  "reemplazo el jueves": "- Prometido: reemplazo el jueves",
  "PED-50977": "- Pedido PED-50977: tienda rota",
  "abonamos treinta": "- Prometido: abono de treinta euros",
};
const OF_BOOTS = /48213|botas|llamarla|llam[eé]is|reemplazo|jueves/i;
const OF_NURIA = new RegExp(`${OF_BOOTS.source}|50977|treinta|novedades|nuria`, "i");

function summarize({ messages }): string {
  const prompt = messages.at(-1).content;
  const transcript = prompt.slice(prompt.indexOf("<transcript>"), prompt.indexOf("</transcript>"));
  const notes = Object.entries(NOTES).flatMap(([words, note]) => (transcript.includes(words) ? note : []));
  return form(notes.join("\n"), "", "Una clienta escribe por un pedido.");
}

interface Whose {
  key: string;
  user: string;
}

interface Host {
  /** Gives the model's input for the last of these messages, which it answers with `reply`. */
  turn(ticket: string, messages: object[], reply: string, whose: Whose): Promise<unknown>;
  deleteTicket(ticket: string): Promise<unknown>;
  eraseUser(): Promise<number>;
}

function library(database: Database, settings): Host {
  const store = database.open();
  onTestFinished(() => store.close());
  const summarizer = createSummarizer({ ...settings, model: summarize });
  return {
    async turn(ticket, messages, reply, { key, user }) {
      const thread = summarizer.thread<object>(ticket, { store, user, scope: key });
      await thread.appendAll(messages.slice((await thread.history()).length));
      const prepared = await thread.prepare();
      await thread.append({ role: "assistant", content: reply });
      return prepared.messages;
    },
    deleteTicket: (thread) => summarizer.erase({ thread }, { store }),
    eraseUser: () => summarizer.erase({ user: NURIA, scope: SHOP }, { store }),
  };
}

async function serve(database: Database, settings) {
  const next = { reply: "" };
  const upstream = await mockUpstream(({ body, summary }, response) => {
    const content = summary ? summarize(body) : next.reply;
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    if (!body.stream) return response.setHeader("content-type", "application/json").end(JSON.stringify({ choices }));
    const pieces = content.split(/(?= )/).map((content) => ({ delta: { role: "assistant", content } }));
    const events = [...pieces, { delta: {}, finish_reason: "stop" }].map((one) => ({
      choices: [{ index: 0, ...one }],
    }));
    return sendEvents(response, [...events, "[DONE]"]);
  });
  const server = await testServer({ upstream: upstream.url, store: database.open(), settings });
  const erase = (path: string) => server.json(path, undefined, bearer(SHOP), { method: "DELETE" });
  const eraseUser = async () => (await erase(`/v1/users/${encodeURIComponent(NURIA)}`)).deleted;
  return { next, upstream, server, erase, eraseUser };
}

async function rest(database: Database, settings): Promise<Host> {
  const { server, erase, eraseUser } = await serve(database, settings);
  return {
    async turn(ticket, messages, reply, { key, user }) {
      const call = (path: string, body?: object) => server.json(`/v1/threads/${ticket}${path}`, body, bearer(key));
      await call("/messages", { messages: messages.slice((await call("")).length ?? 0), user });
      const prepared = await call("/prepare", { model: "m" });
      await call("/messages", { messages: [{ role: "assistant", content: reply }] });
      return prepared.messages;
    },
    deleteTicket: (ticket) => erase(`/v1/threads/${ticket}`),
    eraseUser,
  };
}

async function proxy(database: Database, settings, stream = false): Promise<Host> {
  const { next, upstream, server, erase, eraseUser } = await serve(database, settings);
  const chats = new Map<string, string | null>();
  return {
    async turn(ticket, messages: any[], reply, { key, user }) {
      next.reply = reply;
      const client = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: key, maxRetries: 0 });
      const request = client.chat.completions.create({ model: "m", messages, user, stream });
      const { data, response }: any = await request.withResponse();
      let heard = stream ? "" : data.choices[0].message.content;
      if (stream) for await (const { choices } of data) heard += choices[0].delta.content ?? "";
      expect(heard).toBe(reply);
      chats.set(ticket, response.headers.get("x-summarizer-chat"));
      return upstream.chats().at(-1)?.body.messages;
    },
    deleteTicket: (ticket) => erase(`/v1/chats/${chats.get(ticket)}`),
    eraseUser,
  };
}

const HOSTS = {
  "the library": library,
  "the REST API": rest,
  "the proxy": proxy,
  "the proxy, streamed": (database: Database, settings) => proxy(database, settings, true),
};

export function threeTickets(name: string, create: () => Promise<Database>): void {
  describe.each([false, "auto"])(`three tickets on ${name}, with recall: %s`, (recall) => {
    test.each(Object.keys(HOSTS))(
      "are remembered and forgotten through %s",
      async (hostName) => {
        const database = await create();
        const settings = { rememberUsers: true, maxTokens: 1500, maxSummaryTokens: 100, ...(recall && { recall }) };
        const host: Host = await HOSTS[hostName](database, settings);
        /** Gives the model's input at each turn from the line `from` on. */
        async function play(
          ticket: string,
          lines: string[],
          { from = 0, ...whose }: Partial<Whose> & { from?: number } = {},
        ) {
          const messages = lines.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }));
          const inputs: string[] = [];
          for (let at = from + 1; at < lines.length; at += 2) {
            const input = await host.turn(ticket, messages.slice(0, at), lines[at], {
              key: SHOP,
              user: NURIA,
              ...whose,
            });
            inputs.push(JSON.stringify(input));
          }
          return inputs;
        }

        await play("1", BOOTS);
        // The second is long enough to be summarized, and so indexed.
        const second = [TENT[0], "Un momento.", ...longChat(40).map(({ content }) => content), TENT[1]];
        const inputs = await play("2", second);
        expect(inputs.at(-1)).toContain("Una clienta escribe");
        for (const input of inputs) expect(input).toMatch(/earlier conversations.*Prometido: reemplazo el jueves/);
        const [third] = await play("3", HELLO);
        for (const note of Object.values(NOTES)) expect(third).toContain(note.slice(2));

        const stranger = ["¿Abrís el sábado?", "Sí."];
        for (const whose of [{ key: "another shop", user: "luis" }, { user: "marta" }]) {
          expect(await play(whose.user, stranger, whose)).toEqual([
            JSON.stringify([{ role: "user", content: stranger[0] }]),
          ]);
        }

        expect(await database.search()).toMatch(OF_BOOTS);
        await host.deleteTicket("1");
        expect(await database.search()).not.toMatch(OF_BOOTS);
        const [later] = await play("3", [...HELLO, "¿Y bien?", "Sigo con ello."], { from: 2 });
        expect(later).toMatch(/PED-50977: tienda rota.*treinta euros/);
        expect(later).not.toMatch(OF_BOOTS);

        expect(await host.eraseUser()).toBe(2);
        const left = await database.search();
        expect(left).not.toMatch(OF_NURIA);
        expect(left).not.toMatch(/warehouse|ORD-70/i);
        expect(left).toContain("marta");

        // The same user under another key is another person.
        await play("4", BOOTS, { key: "another shop" });
        expect(await play("5", HELLO)).toEqual([JSON.stringify([{ role: "user", content: HELLO[0] }])]);
      },
      60_000,
    );
  });
}
