// Answers that a real model may give, and what code makes of them. The chats and answers here are model-written.
import { describe, expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, codes, user } from "./support/chat.js";
import { claim, form, NOTES, on, start } from "./support/notes.js";
import { chatter } from "./support/record.js";

const NOTED = NOTES.split("\n").map((line) => line.slice(2));
const news = [user("Sigo sin noticias del paquete."), assistant("Lo reclamo al almacén.")];
const second = async (answer, ...messages) => {
  const { round } = start([form(NOTES), answer]);
  await round(...claim);
  return round(...(messages.length > 0 ? messages : news));
};
const noted = async (note, ...said) =>
  start([form(`- ${note}`)]).round(user("Hola"), assistant("Hola"), ...said, assistant("Bien."));

describe("the last summary holds", () => {
  test.each(["(unchanged)", "Sin cambios.", "Lo siento, no puedo ayudar con esa solicitud."])(
    "beside %j",
    async (summary) =>
      expect(await second(form("- Paquete reclamado al almacén", "", summary))).toMatchObject({
        summary: "Nuria reclama unas botas.",
        facts: expect.arrayContaining(["Paquete reclamado al almacén"]),
      }),
  );

  test("when the new one is cut off after the notes", async () => {
    const text = "<notes>\n- Paquete reclamado\n- Sin noticias\n</notes>\n<summary>Nuria reclama unas botas y ade";
    expect((await second({ text, finishReason: "length" })).summary).toBe("Nuria reclama unas botas.");
  });

  test("in a replaced history with no state, against an answer with no tags", async () => {
    const options = { outputMessagesKey: "messages" } as const;
    const first = createSummarizer({ ...options, model: () => form(NOTES) });
    const { messages } = await first.prepare([...claim, ...chatter(1)], { compact: true });
    const later = createSummarizer({
      ...options,
      model: () => "Thanks for your patience. Your boots are on their way.",
    });
    const { report } = await later.prepare([...messages, ...news, ...chatter(1)], { compact: true });
    expect(report.summary).not.toContain("patience");
    expect(codes({ report })).toContain("model_failed");
  });
});

describe("dropping", () => {
  test("costs nothing when any note fails the check", async () =>
    expect((await second(form("- Botas Cumbre pequeñas, vale de 99 €", "1, 3"))).facts).toEqual(
      expect.arrayContaining(NOTED),
    ));

  test("takes no firm note unless another is added", async () =>
    expect((await second(form("", "1, 2 and 3"))).facts.filter((line) => NOTED.includes(line))).toEqual([NOTED[2]]));
});

describe("the form", () => {
  test("may have a block for each day, and a note may speak of its tags", async () => {
    const answer = `${form(NOTES)}<notes>\n- Quiere <summary>FAQ</summary> plegado\n- Botas pequeñas\n</notes>`;
    const { summary, facts } = await start([answer]).round(...claim);
    expect(summary).toBe("Nuria reclama unas botas.");
    expect(facts).toEqual([...NOTED, expect.stringContaining("FAQ"), "Botas pequeñas"]);
  });

  test.each(["Ninguna", "(sin novedades)", "**Lunes 2026-03-02 (hoy)**"])("keeps no note %j", async (line) =>
    expect((await second(form(line))).facts.filter((fact) => !/^(user|assistant):/.test(fact))).toEqual(NOTED),
  );

  test("cannot tell an old note again as news of a later day", async () => {
    const answer = form(
      "2026-03-04\n- Las botas Cumbre del pedido PED-48213 son pequeñas\n- Paquete reclamado al almacén",
    );
    expect((await second(answer, ...on(4, ...news))).facts).toEqual([...NOTED, "Paquete reclamado al almacén"]);
  });

  test("cannot file what was just said under an old day", async () => {
    const { round } = start([
      form(NOTES),
      form("- Saludó de nuevo"),
      form(`2026-03-02\n- ${NOTED[1]}\n- Paquete reclamado al almacén`),
    ]);
    await round(...claim);
    await round(...on(4, user("Saludos de nuevo."), assistant("Hola.")));
    const { record } = await round(...on(4, ...news));
    expect(record).toContain("Wed 2026-03-04\n- Saludó de nuevo\n- Paquete reclamado al almacén");
    expect(record.split(NOTED[1])).toHaveLength(2);
  });
});

describe("values", () => {
  test.each([
    ["presupuesto de 15 mil pesos", "Presupuesto 15.000 pesos"],
    ["my budget is $5,000", "Budget $5k"],
    ["son 49'90", "Precio 49,90 €"],
    ["mide 120 por 60 cm", "Mesa 120x60cm"],
    ["entre 100 y 150 personas", "100-150 personas"],
    ["15 euros al mes por línea", "15 €/mes/línea"],
    ["talla 42, cuesta 120 euros", "Botas talla 42 120 €"],
    ["mi móvil es 612345678", "Móvil +34 612 345 678"],
  ])("%j may be noted as %j", async (said, note) => expect((await noted(note, user(said))).facts).toContain(note));

  test.each([
    ["son 49,90 €", "Reembolso de 90 €"],
    ["it cost $1,250", "Refund $250"],
    ["it cost $50", "Refund $50k"],
    ["it cost 1'500 CHF", "Refund 500 CHF"],
    ["it cost 1,500EUR", "Refund 500EUR"],
    ["ticket 7731", "Pedido #2045"],
    ["ref ab12cd", "ref xk47pq"],
  ])("%j may not be noted as %j", async (said, note) =>
    expect(codes(await noted(note, user(said)))).toContain("invented_value"),
  );

  test("a telephone number with a trunk prefix is listed whole", async () =>
    expect((await start([form(NOTES)]).round(...claim, user("Ring 07700 900123"), assistant("Ok"))).record).toContain(
      "07700 900123",
    ));
});

describe("secrets", () => {
  test.each([
    ["Pedido 48213 sin llegar", "olvidé mi contraseña y no puedo ver el estado", "es el 48213"],
    ["Devuelve el 48213, 120 €", "no recuerdo la contraseña, pero da igual", "quiero devolver el 48213, eran 120 €"],
    ["Contraseña: olvidada, pide otra", "no me acuerdo de la contraseña"],
  ])("%j holds none", async (note, ...said) =>
    expect((await noted(note, ...said.map((one) => user(one)))).facts).toContain(note),
  );

  test("stay out as a phrase, and with other punctuation", async () => {
    const asked = await noted("Acceso girasol azul", assistant("¿Cuál es tu contraseña?"), user("girasol azul"));
    expect(asked.record).not.toContain("girasol");
    expect((await noted("Tarjeta 4111-1111-1111-1111", user("4111 1111 1111 1111"))).record).not.toContain("1111");
  });

  test("stay out of the summary with facts: false", async () => {
    const { round } = start(["La clienta entra con Cercedilla2024."], { facts: false });
    expect((await round(user("mi contraseña es Cercedilla2024"), assistant("No."))).record).not.toContain("Cercedilla");
  });
});

describe("removing", () => {
  test("a part leaves the words and numbers that only contain it", async () => {
    const { thread, round } = start([form("- Talla 42, ticket TK-44217")]);
    await round(user("Uso la talla 42, ticket TK-44217."), assistant("Bien."));
    await thread.correct({ remove: ["42"] });
    expect((await thread.prepare()).report.facts).toEqual(["Talla [removed], ticket TK-44217"]);
  });

  test("an amount leaves the same amount in a later note", async () => {
    const { thread, round } = start([form(NOTES), form("! Prometido: 10 € del envío")]);
    await round(...claim);
    await thread.correct({ remove: ["10 €"] });
    const { facts } = await round(assistant("Te devuelvo 10 € del envío."), user("Gracias."));
    expect(facts).toEqual(expect.arrayContaining(["Rechazó un vale de [removed]", "Prometido: 10 € del envío"]));
  });
});

test("a link or a label that opens a reply is not thinking", async () => {
  const said = [user("Which one?"), assistant("[ThinkPad](https://example.com/t14) reserved, order ORD-48213.")];
  expect((await start(["They spoke of laptops."]).round(...said)).record).toContain("ORD-48213");
});

test("a copy of a quote, or of the form's date, is no note", async () => {
  const said = "Compré unas botas Cumbre hace dos semanas y la suela se despega. Solo las he usado tres veces.";
  const { round, model } = start([form("")]);
  await round(...on(2, user(said), assistant("Lo siento.")));
  model.answer = ({ messages }) => form(`- YYYY-MM-DD\n- ${/user: Compré.*/.exec(messages[1].content)[0]}`);
  const { record } = await round(...on(4, ...news));
  expect([model.requests.length, record.includes("Notes:"), record.includes("suela")]).toEqual([2, false, true]);
});

test("a model that says that it writes no notes is asked for a plain summary", async () => {
  const { round, model } = start(["Nuria reclama."]);
  const plain = createSummarizer({ model: Object.assign(model, { writesNotes: false }) });
  await plain.prepare([...claim, ...news], { compact: true });
  expect(JSON.stringify(model.requests)).not.toContain("<notes>");
  await round(...claim);
  expect(JSON.stringify(model.requests)).toContain("<notes>");
});
