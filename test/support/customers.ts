// Promise 9: many customers who look alike, and all that their clients and an operator may do.
import { expect, test } from "vitest";
import { assistant, calling, prose, result, system, user } from "./chat.js";
import type { Database } from "./chat-routes.js";
import { bearer, testServer } from "./mock-upstream.js";

const CUSTOMERS = 14;
const STEPS = 19;
/** Whatever is one customer's own has their number in this form. */
const SECRET = /\b[A-Z]{3}-9(\d\d)\d\d\b/g;
const CANNED = assistant(`Let me see. ${prose(20)}`);
/** The last two are longer than the budget. The last is sent whole in the first request, and the others turn by turn. */
const OPENINGS = [1, 3, 9, 9].map((rounds, kind) =>
  Array.from({ length: rounds }, (_, at) => user(`${kind < 3 ? "Hello" : "Example"} ${at}. ${prose(30)}`)),
);

function randomFrom(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** It repeats every secret that it is shown. */
const model = ({ messages }) => `Seen: ${[...new Set(JSON.stringify(messages).match(SECRET))].slice(0, 6).join(" ")}.`;
const ownersIn = (value: unknown) => [...JSON.stringify(value).matchAll(SECRET)].map(([, owner]) => Number(owner));

export function customersStayApart(name: string, create: () => Promise<Pick<Database, "open">>, seeds: number[]): void {
  const runs = seeds.flatMap((seed) => [1, 2].map((servers) => [servers, seed]));

  test.each(runs)(`nothing of one customer reaches another, on ${name} (servers: %i, seed %i)`, async (count, seed) => {
    const database = await create();
    const settings = { background: seed % 2 === 0, recall: seed % 3 === 0 ? "auto" : undefined, maxTokens: 500 };
    const servers = [];
    for (let at = 0; at < count; at++) servers.push(await testServer({ store: database.open(), model, settings }));
    const done = { summaries: 0, corrections: 0, erasures: 0 };

    function customer(number: number) {
      const random = randomFrom(seed * 7919 + number * 104_729);
      const call = (path, body?, headers = {}, init = {}) =>
        servers[random(count)].json(path, body, { ...bearer("shop"), ...headers }, init);
      const secret = (kind: string) => `${kind}-9${String(number).padStart(2, "0")}${10 + random(90)}`;
      // Most are unnamed. The others have a user, a name, or a user and a name that another user has too.
      const way = ["", "", "", "user", "name", "both"][number % 6];
      const who = way === "user" || way === "both" ? `customer ${number}` : undefined;
      const named = { name: `ticket ${number}`, both: "ticket" }[way];
      // These write the same words throughout, so only their results differ. Every other one blanks its old results.
      const isScripted = number % 6 === 0 || number % 6 === 1 || number % 6 === 3;
      const opening = OPENINGS[isScripted ? seed % 4 : random(4)];
      const blank = (one) => (one.role === "tool" ? { ...one, content: "[cleared]" } : one);
      const prompt = system(`The customer is ${secret("SYS")}.`);
      const ids = new Set<string>();
      let [messages, id] = [[], ""];

      const lookUp = () => [
        calling("call_000000000000000000000"),
        result("call_000000000000000000000", `Order ${secret("RES")}. ${prose(40)}`),
      ];
      const withFile = () => user([{ type: "image_url", image_url: { url: `https://example.com/${secret("URL")}` } }]);
      const ownTurns = [
        () => [...lookUp(), CANNED, user("And?")],
        () => [CANNED, withFile()],
        () => [CANNED, user(`My order is ${secret("ORD")}.`)],
      ];

      function nextRequest() {
        if (messages.length === 0)
          return opening
            .slice(0, opening === OPENINGS[3] ? undefined : 1)
            .flatMap((one) => [CANNED, one])
            .slice(1);
        const said = opening[(messages.length + 1) / 2];
        if (said) return [...messages, CANNED, said];
        const own = messages.length - (2 * opening.length - 1);
        if (isScripted) return [...(number % 2 ? messages.map(blank) : messages), ...ownTurns[0]()];
        // Most others differ from their first turn on only in what a tool returned, which blanking then hides.
        if (own === 0) return [...messages, ...ownTurns[Math.max(0, random(5) - 2)]()];
        const choice = random(12);
        if (choice === 0) return messages;
        if (choice === 1) return messages.map(blank);
        if (choice === 2) {
          const asked = messages.flatMap(({ role }, at) =>
            role === "user" && at >= messages.length - own ? [at] : [],
          );
          return [
            ...messages.slice(0, asked.at(-1 - random(Math.min(5, asked.length)))),
            user(`No: ${secret("EDT")}.`),
          ];
        }
        return [...messages, ...(choice < 5 ? ownTurns[random(3)]() : [CANNED, user(`Any news? ${prose(70)}`)])];
      }

      async function send() {
        messages = nextRequest();
        const headers = named ? { "x-summarizer-conversation": named } : {};
        const answer = await call("/v1/prepare", { user: who, messages: [prompt, ...messages] }, headers);
        expect(answer.error).toBeUndefined();
        expect(new Set(ownersIn(answer))).toEqual(new Set([number]));
        done.summaries += Number(answer.report.summarized);
        id = answer.chat;
        ids.add(id);
      }

      async function step() {
        await send();
        const choice = random(16);
        // An unnamed chat's corrections go to all who have written the same, so it waits until it has something of its own.
        if (choice < 3 && (way || ownersIn(messages).length > 0)) {
          const correction = choice === 0 ? { summary: `It is ${secret("SUM")}.` } : { pin: [secret("PIN")] };
          done.corrections += Number(!(await call(`/v1/chats/${id}/correct`, correction)).error);
        } else if (choice === 3 && ownersIn(messages).length > 0) {
          const path = who && random(2) ? `/v1/chats?user=${who}` : `/v1/chats/${id}`;
          done.erasures += Number((await call(path, undefined, {}, { method: "DELETE" })).deleted);
          // The name of an erased conversation is free for another customer, and its id with it.
          if (way === "both") ids.clear();
        }
      }

      async function checkIds() {
        for (const one of ids)
          expect(ownersIn(await call(`/v1/chats/${one}`)).filter((owner) => owner !== number)).toEqual([]);
      }
      return { step, checkIds, left: STEPS };
    }

    const random = randomFrom(seed);
    const all = Array.from({ length: CUSTOMERS }, (_, number) => customer(number));
    for (let waiting = all, round = 1; waiting.length > 0; waiting = all.filter(({ left }) => left > 0), round++) {
      const some = new Set(Array.from({ length: 1 + random(4) }, () => waiting[random(waiting.length)]));
      for (const one of some) one.left--;
      await Promise.all([...some].map((one) => one.step()));
      if (round % 30 === 0) for (const one of all) await one.checkIds();
    }
    for (const one of all) await one.checkIds();
    for (const times of Object.values(done)) expect(times).toBeGreaterThan(2);
  });
}
