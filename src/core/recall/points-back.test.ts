import { describe, expect, it } from "vitest";
import { assistant, chat, user } from "../../../test/support/chat.js";
import { createSummarizer } from "../../index.js";

const past = [
  user("Mi hija Inés es alérgica al látex de los guantes, del pedido PED-48213, caso 4812. Muchas gracias."),
  assistant("Lo tendré en cuenta. Le ofrezco un vale de 15 €."),
  user("Vale, perfecto, gracias. Thanks a lot! Danke."),
  ...chat(30).slice(1, -1),
];
const summarizer = createSummarizer({ model: () => "Gist.", recall: "auto", facts: false });
const recalls = async (request) => (await summarizer.prepare([...past, user(request)])).report.recalled.length > 0;

it.each([
  "gracias",
  "Muchas gracias!",
  "vale, perfecto",
  "Thanks a lot",
  "Danke",
  "Ahora quiero comprar una bicicleta de montaña para mi hija",
])("recalls nothing for %s", async (request) => expect(await recalls(request)).toBe(false));

it.each([
  "¿A qué era alérgica Inés?",
  "cual era el vale",
  "dime el pedido",
  "Gracias. Sigo sin noticias ni llamada alguna sobre PED-48213",
  "los guantes de látex",
  "4812",
])("recalls for %s", async (request) => expect(await recalls(request)).toBe(true));

describe("the request's cache mark goes before the passages", () => {
  const question = "¿A qué era alérgica Inés?";
  const cache = { type: "ephemeral" };
  const blocks = (type) => past.map(({ role, content }) => ({ role, content: [{ ...type, text: content }] }));
  const text = { type: "text", text: question };

  it.each([
    ["Anthropic", past, { content: [{ ...text, cache_control: cache }] }, "cache_control"],
    [
      "an AI SDK part",
      blocks({ type: "text" }),
      { content: [{ ...text, providerOptions: { anthropic: { cacheControl: cache } } }] },
      "cacheControl",
    ],
    [
      "an AI SDK message",
      blocks({ type: "text" }),
      { content: [text], providerOptions: { anthropic: { cacheControl: cache } } },
      "cacheControl",
    ],
    ["Bedrock", blocks({}), { content: [{ text: question }, { cachePoint: { type: "default" } }] }, "cachePoint"],
  ])("in %s", async (_, history, request, key) => {
    const { messages } = await summarizer.prepare([...history, { role: "user", ...request }]);
    const sent = JSON.stringify(messages);
    expect(sent.split(key)).toHaveLength(2);
    expect(JSON.stringify(messages.at(-2))).toContain(key);
    expect(JSON.stringify(messages.at(-1))).toMatch(/Earlier messages.*A qué era/);
  });

  it("and stays where it is when nothing is recalled", async () => {
    const request = user([{ type: "text", text: "gracias", cache_control: cache }]);
    expect((await summarizer.prepare([...past, request])).messages.at(-1)).toBe(request);
  });
});
