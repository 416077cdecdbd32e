import { describe, expect, test } from "vitest";
import { assistant, user } from "../../../test/support/chat.js";
import { chatter, claim, forgetful, lookup, play } from "../../../test/support/record.js";
import { createSummarizer } from "../../index.js";
import { mentionsIn } from "./scan.js";

describe("exact values survive", () => {
  test("any number of rounds, with their words or key and who said them", async () => {
    const { facts, report } = await play(claim, {}, chatter(400));
    expect(report.summarizedMessages).toBeGreaterThan(750);
    expect(facts).toContain("Te ofrezco un vale de 15 € por las molestias. → user: De acuerdo.");
    expect(facts).toContain("user: Quiero reclamar el pedido PED-48213");
    expect(facts).toMatch(/buscar_pedido PED-48213: total 89\.9\nenvio: seguimiento ES0099887766, entrega 2026-03-02/);
  });

  test("a replaced history that is kept without its state", async () => {
    const { input } = await play(claim, { outputMessagesKey: "messages" }, chatter(200));
    for (const value of ["PED-48213", "vale de 15 €", "ES0099887766"]) expect(input).toContain(value);
  });

  test("a flood of tool results, with no warning of values that nobody spoke of", async () => {
    const catalogue = (page) =>
      Array.from({ length: 12 }, (_, row) => ({ sku: `ZX-${page}0${row}`, precio: 20 + row }));
    const flood = Array.from({ length: 40 }, (_, page) => [
      user("Enséñame más."),
      ...lookup("catalogo", catalogue(page + 10)),
      assistant("Aquí tienes."),
    ]);
    const { facts, report } = await play(claim, {}, flood.flat());
    expect(facts).toContain("PED-48213");
    expect(facts).toContain("vale de 15 €");
    expect(report.sections.facts).toBeLessThan(1024 / 2);
    expect(report.warnings).toEqual([]);
  });

  test("hundreds of later orders from the user, and the report names those that did not fit", async () => {
    const { facts, report } = await play(
      claim,
      {},
      chatter(150, (turn) => `Es para el pedido PED-${70000 + turn}.`),
    );
    expect(facts).toContain("PED-48213");
    expect(facts).toContain("vale de 15 €");
    const named = report.warnings.find(({ code }) => code === "facts_omitted").message.match(/PED-\d+/g);
    expect(named.filter((order) => facts.includes(order))).toEqual([]);
  });

  test("in Chinese", async () => {
    const { facts } = await play([
      user("我要投诉订单DD20260301，鞋子坏了。"),
      assistant("抱歉，我们可以补偿您50元优惠券。"),
    ]);
    expect(facts).toMatch(/user: 我要投诉订单DD20260301，鞋子坏了。\nassistant: 抱歉，我们可以补偿您50元优惠券。/);
  });
});

test("nothing is spent on a value that is still visible", async () => {
  const model = async () => "La clienta reclama el pedido PED-48213.";
  const { facts, input } = await play(
    claim,
    { model },
    chatter(40, () => "Sigo con ES0099887766."),
  );
  expect(facts).toContain("15 €");
  expect(input).not.toContain("Also mentioned");
});

test("an offer is listed although the same amount is visible for something else", async () => {
  const { facts } = await play(
    claim,
    {},
    chatter(40, () => "Estos calcetines cuestan 15 €."),
  );
  expect(facts).toContain("vale de 15 €");
});

test("a correction follows what it corrects", async () => {
  const { facts } = await play([
    user("Mi pedido es el A-11111."),
    assistant("No lo encuentro."),
    user("Perdón, es el A-22222."),
    assistant("Bien."),
  ]);
  expect(facts).toMatch(/A-11111.*Perdón, es el A-22222/s);
});

test("passwords, keys and card numbers are not collected, even as the words around a value", async () => {
  const { facts, state } = await play([
    user("Pedido A-11111 con tarjeta 4111 1111 1111 1111 y mi contraseña es Verano2026"),
    ...lookup("login", {
      userId: "U-99887",
      apiKey: "ZZ12345678",
      card: "4111111111111111",
      auth: { password: "p4ssw0rd1" },
    }),
    assistant("Hecho."),
  ]);
  expect(facts).toMatch(/U-99887.*A-11111/s);
  expect(JSON.stringify(state)).not.toMatch(/4111|Verano2026|ZZ12345678|p4ssw0rd1/);
});

test("users add patterns and pin messages", async () => {
  const facts = { patterns: [/talla \d+/], pin: ({ text }) => text.includes("alérgica") };
  const result = await play(
    [user("Uso la talla 39."), assistant("Anotado."), user("Soy alérgica al látex."), assistant("Vale.")],
    { facts },
  );
  expect(result.report.facts.slice(0, 2)).toEqual(["pinned: user: Soy alérgica al látex.", "user: Uso la talla 39."]);
});

test("a pinned fact shows at once and stays, in a list and in a thread", async () => {
  const summarizer = createSummarizer({ model: forgetful });
  const history = [...chatter(40), user("Hola")];
  const first = await summarizer.prepare(history);
  const pinned = await summarizer.prepare(history, { state: first.state, pin: ["Cliente VIP"] });
  const later = await summarizer.prepare([...history, assistant("Hola"), ...history], { state: pinned.state });
  expect([pinned.report.facts[0], pinned.report.usage.calls, later.report.facts[0]]).toEqual([
    "pinned: Cliente VIP",
    0,
    "pinned: Cliente VIP",
  ]);

  const thread = summarizer.thread("t");
  await thread.pin("Cliente VIP");
  await thread.appendAll(history);
  expect((await thread.prepare()).report.facts[0]).toBe("pinned: Cliente VIP");
});

test("an identifier that the model made up is reported, and a real one is not", async () => {
  const summarizer = createSummarizer({ model: async () => "Reclama PED-48213 y PED-48231." });
  const { report } = await summarizer.prepare([...claim, ...chatter(40), user("Hola")]);
  expect(report.warnings).toEqual([{ code: "invented_value", message: expect.stringContaining("PED-48231") }]);
});

test("facts: false gives the plain summary alone", async () => {
  const { input, report } = await play(claim, { facts: false });
  expect(report.facts).toEqual([]);
  expect(input).not.toMatch(/PED-48213|Said earlier/);
});

test("JSON numbers keep every digit as written", () => {
  const mentions = mentionsIn('{"order_id": 12345678901234567890, "total": 15.50, "note": "a \\"5\\" b"}', []);
  expect(mentions.map(({ label, value }) => [label, value])).toEqual([
    ["order_id", "12345678901234567890"],
    ["total", "15.50"],
  ]);
});

describe.each(["user", "system"])("a bare answer is read with its question, with summaryRole %s", (summaryRole) => {
  const asked = (question, answer) => [user("Hola"), assistant(question), user(answer), assistant("Gracias.")];

  test.each([
    ["¿Cuál es tu número de pedido?", "4812", "¿Cuál es tu número de pedido? → user: 4812"],
    ["I reset your password. What is your booking code?", "It's QXRTZP, thanks", "QXRTZP"],
    ["Your password was reset. Anything else?", "Yes, A-12345", "A-12345"],
    ["请提供订单号。", "4812", "4812"],
    ["¿Has probado a cambiar la contraseña?", "Sí. Pedido A-12345", "A-12345"],
  ])("%s %s", async (question, answer, fact) => {
    expect((await play(asked(question, answer), { summaryRole })).facts).toContain(fact);
  });

  test.each([forgetful, "extractive"])("a password is not kept: %#", async (model) => {
    const { state } = await play(asked("Dime tu contraseña, por favor.", "Hunter22x"), { model, summaryRole });
    expect(JSON.stringify(state)).not.toContain("Hunter22x");
  });

  test("a password is not collected when the cut falls after the question", async () => {
    const summarizer = createSummarizer({ model: forgetful, summaryRole });
    const messages = [...asked("What is your PIN?", "884213"), user("Bien")];
    const { state } = await summarizer.prepare(messages.slice(0, 3), { compact: true });
    expect((await summarizer.prepare(messages, { state, compact: true })).report.facts.join()).not.toContain("884213");
  });
});

test("a JSON key that only sounds secret keeps its value", () => {
  const json = { orden: 4812, clave_rastreo: "MX99812", id: "ord_abcDEFghi", accesstoken: "zz9988776655" };
  expect(mentionsIn(JSON.stringify(json)).map(({ value }) => value)).toEqual(["4812", "MX99812", "ord_abcDEFghi"]);
});

test.each([
  [[user("contraseña del pedido: Girasol77"), assistant("Gracias.")]],
  [[user("The PIN for order 48213 is Girasol77"), assistant("Thanks.")]],
  [[user("entro con el usuario ana y pass Girasol77"), assistant("Gracias.")]],
  [[user("Minha senha é Girasol77"), assistant("Obrigado.")]],
  [
    [
      user("Hola"),
      assistant("¿Cuál es tu contraseña?"),
      user("pues creo que era Girasol77, con mayúscula"),
      assistant("Bien."),
    ],
  ],
  [[user("Hola"), ...lookup("campos", { name: "password", value: "Girasol77" }), assistant("Bien.")]],
  [
    [
      user("Hola"),
      ...lookup("campos", [
        { value: "Girasol77", name: "password" },
        { name: "user", value: "ana" },
      ]),
      assistant("Bien."),
    ],
  ],
  [
    [
      user("Hola"),
      ...lookup("campos", [
        ["user", "ana"],
        ["password", "Girasol77"],
      ]),
      assistant("Bien."),
    ],
  ],
  [[user("Hola"), ...lookup("campos", "user,password\nana,Girasol77\nluis,Girasol77"), assistant("Bien.")]],
  [[user("Hola"), ...lookup("entrar", "ok", { user: "ana", password: "Girasol77" }), assistant("Bien.")]],
])("a secret reaches neither the record nor the state: %#", async (opening) => {
  const { state, report } = await play(opening);
  expect(report.summarizedMessages).toBeGreaterThan(opening.length);
  expect(JSON.stringify(state)).not.toContain("Girasol77");
});

test("an attachment's name, URL and file id are values, without a URL's signature", async () => {
  const parts = [
    { type: "image_url", image_url: { url: "https://files.example.com/sole.jpg?sig=abc123def" } },
    { type: "file", file: { file_id: "file-Zx81Qw", filename: "factura marzo.pdf" } },
  ];
  const { facts } = await play([user(parts), assistant("Recibido.")], { mediaTokens: 85 });
  expect(facts).toContain("user: image https://files.example.com/sole.jpg; file factura marzo.pdf, file-Zx81Qw");
});

test("in a group chat each quote has its speaker's name, and the record goes under nobody's", async () => {
  const from = (name, content) => ({ ...user(content), name });
  const opening = [
    from("Ana", "Mi pedido es el PED-11111."),
    from("Luis", "Yo reclamo el ABC-2222."),
    assistant("Anotado."),
  ];
  const messages = [...opening, ...chatter(30), from("Luis", `¿Dónde está? ${"Es urgente. ".repeat(40)}`)];
  const prepared = await createSummarizer({ model: forgetful }).prepare(messages);
  expect(prepared.report.record).toMatch(/user \(Ana\): Mi pedido es el PED-11111.*user \(Luis\): Yo reclamo/s);
  expect(prepared.messages).toEqual([user(prepared.report.record), ...messages.slice(-2)]);
});
