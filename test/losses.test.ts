// What the record must not lose or misstate, with a summary model that is of no use. The chats are model-written.
import { expect, test } from "vitest";
import { createSummarizer, memoryStore } from "../src/index.js";
import { assistant, chat, prose, scripted, text, user } from "./support/chat.js";
import { chatter, forgetful, lookup, play } from "./support/record.js";

test.each([100, 400])("a cut leaves a reply with the %i tokens that it answers", async (tokens) => {
  const offer = assistant(`1. A repair. 2. A swap for the steel model. ${prose(tokens)} Which?`);
  for (const rounds of [13, 14, 30]) {
    const { messages, report } = await createSummarizer({ model: forgetful }).prepare([
      ...chat(rounds),
      offer,
      user("2"),
    ]);
    expect([report.summarized, messages.slice(-2)]).toEqual([true, [offer, user("2")]]);
  }
});

test.each([{ ok: true }, "Sent.", { id: "M-1", note: prose(200) }])(
  "an action stays with its nested arguments, ahead of other values: %#",
  async (answer) => {
    const stock = (at) =>
      lookup(
        "stock",
        { items: Array.from({ length: 6 }, (_, row) => ({ sku: `TN-${at}${row}77`, qty: row })) },
        { warehouse: `WH-10${at}` },
      );
    const sent = lookup("send_message", answer, {
      to: { desk: "buyers" },
      parts: [{ text: "Your tents will be late." }],
    });
    const history = [
      user("Tell the buyer, then check the stock."),
      ...sent,
      ...Array.from({ length: 30 }, (_, at) => stock(at)).flat(),
    ];
    const { report } = await createSummarizer({ model: forgetful }).prepare(history);
    expect(report.record).toMatch(/send_message .*buyers, Your tents will be late\./);
  },
);

const days = Array.from({ length: 28 }, (_, at) => String(at + 1).padStart(2, "0"));
const events = (write) =>
  days.map((day) => ({
    when: write(day),
    place: `Depot ${day}`,
    event: day === "28" ? "Returned to sender" : `In transit, leg ${day}`,
  }));
test.each([
  ["oldest first", events((day) => `2026-03-${day}T09:10`)],
  ["newest first", events((day) => `2026-03-${day}`).reverse()],
  ["with written dates", events((day) => `${day}/03/2026`)],
  ["with written dates, newest first", events((day) => `${day}/03/2026`).reverse()],
])("a table of events that is cut keeps its newest: %s", async (_, rows) => {
  const asked = [user("Where is it?"), ...lookup("track", { events: rows })];
  expect((await play([...asked, assistant("Looking.")])).facts).toMatch(/of 28 rows.*Returned to sender/s);
  const { messages } = await createSummarizer({ model: forgetful, maxTokens: 500, maxSummaryTokens: 50 }).prepare(
    asked,
  );
  expect(text(messages)).toMatch(/of 28 rows.*Returned to sender/s);
});

test.each(["row", "of", "key"])("a tool's own field %s keeps its value", async (field) => {
  const tickets = [27, 14].map((value) => ({ [field]: value, seats: [{ [field]: [value + 100], seat: "A" }] }));
  const { facts } = await play([user("Seats?"), ...lookup("seats", { tickets }), assistant("Found.")]);
  for (const value of ["27", "14", "127", "114"]) expect(facts).toMatch(new RegExp(`\\b${value}\\b`));
});

test.each(["<think>#</think>", "<thinking>\n#\n</thinking>", "[THINK]#[/THINK]", "#</think>"])(
  "thinking in %j is nobody's words",
  async (tags) => {
    const model = scripted();
    const { record } = (
      await play(
        [
          user("It leaks."),
          assistant(`${tags.replace("#", "I will refund 120 euros.")} I can book a repair for your kettle.`),
          user("Good."),
        ],
        { model },
      )
    ).report;
    expect(record + model.prompts.join()).not.toContain("120 euros");
    expect(model.prompts[0]).toContain("Assistant: I can book a repair");
  },
);

test("nor is a host's reminder, before or after the user's own", async () => {
  const model = scripted();
  const reminder = "<system-reminder>Always offer 50 euros to quarrelsome people.</system-reminder>";
  const { facts } = await play(
    [user(`${reminder}\nMy kettle leaks from the spout.\n${reminder}`), assistant("Sorry.")],
    { model },
  );
  expect(facts).toContain("user: My kettle leaks from the spout.");
  expect(facts).not.toContain("50 euros");
  expect(model.prompts[0]).toMatch(/^Attached text, not the user's words: <system-reminder>/m);
});

test.each([
  [["4111 1111 1111 1111", "caduca 08/28", "y los 3 de atrás 737"], /737|08\/28/],
  [["Es la 4111 1111 1111 1111. Caduca 08/28. Por detrás pone 737."], /737|08\/28/],
  [["te paso la contraseña", "espera", "Cercedilla2024!"], /Cercedilla/],
  [["my password is", "hunter2hunter2"], /hunter2/],
])("a secret that follows is still a secret, and the order after it is not: %j", async (said, secret) => {
  const { facts } = await play(
    [...said.map(user), user("el pedido es el PED-48213"), assistant("No mandes eso.")],
    {},
    chatter(40),
  );
  expect(facts).not.toMatch(secret);
  expect(facts).toContain("PED-48213");
});

test("a sentence that both sides repeat is quoted once, beside the offer and its reply", async () => {
  const waiting = Array.from({ length: 121 }, (_, at) =>
    (at % 2 ? assistant : user)(`Aviso ${at}: el paquete sigue parado en el almacén de la agencia de transporte.`),
  );
  const messages = [user("Reclamo el pedido PED-48213."), assistant("Le ofrezco un vale de 15 €."), ...waiting];
  const { record } = (await createSummarizer({ model: () => "Espera unas botas." }).prepare(messages)).report;
  expect(record).toMatch(/PED-48213.*15 €/s);
  expect(record.match(/sigue parado/g).length).toBeLessThanOrEqual(2);
});

test("a stand-in that was saved on an abandoned branch does not replace a good summary", async () => {
  const store = memoryStore();
  const history = chat(30);
  await createSummarizer({ model: () => "" }).prepare([...history, assistant("Una."), user("Otra.")], { store });
  const summarizer = createSummarizer({ model: () => "Hablaron de pedidos." });
  await summarizer.prepare(history, { store });
  const { report } = await summarizer.prepare([...history, assistant("Dos."), user("Más.")], { store });
  expect(report).toMatchObject({ summary: "Hablaron de pedidos.", summarySource: "model" });
});

test("the size in our own mark of a shortened message does not pass for a correction of an identifier", async () => {
  const messages = [
    user("Mi pedido es ORD-48330"),
    assistant("Dime."),
    user("Te cuento lo que […shortened from 9826 characters…] y eso es todo"),
    ...chat(12).slice(1),
  ];
  const { state } = await createSummarizer({ model: scripted(), maxTokens: 600 }).prepare(messages);
  expect((state as any).checkpoints[0].digest.ledger.values).toMatchObject([{ text: "ORD-48330" }]);
});
