// The record says how things ended, and loses nothing that was meant to stay.
import { expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, user } from "./support/chat.js";
import { chatter, lookup } from "./support/record.js";

const prepare = (opening, ending = "", state = undefined) =>
  createSummarizer({ model: () => `They talked.\n${ending}` }).prepare([...opening, ...chatter(40), user("Hola")], {
    state,
  });
const factsOf = async (opening, ending = "") => (await prepare(opening, ending)).report.facts.join("\n");
const order = { order: "PED-48213" };

test.each([
  ["a text", "Error: the amount does not add up", /refund PED-48213: Error: the amount does not add up/],
  ["a long text", `The refund was not made. ${"The parcel has left. ".repeat(30)}`, /The refund was not made\./],
  ["a key in any language", { vorgang: "RF-55012", ergebnis: "abgelehnt" }, /RF-55012, ergebnis abgelehnt/],
  [
    "an error object",
    { data: { id: "RF-55012" }, error: { code: "declined" } },
    /refund PED-48213, error: code declined/,
  ],
])("an action that failed with %s is shown with that, beside a long result", async (_, answer, shown) => {
  const items = Array.from({ length: 80 }, (_, at) => ({ sku: `A-${1000 + at}`, name: "Boots" }));
  expect(
    await factsOf([
      user("Refund it."),
      ...lookup("get_order", { items }, order),
      ...lookup("refund", answer, order),
      assistant("I tried."),
    ]),
  ).toMatch(shown);
});

test("two actions on one order both stay, and an error does not erase what was known", async () => {
  const facts = await factsOf([
    user("Refund both."),
    ...lookup("get_order", { carrier: "Seur" }, order),
    ...lookup("refund", { refund: "RF-10001", amount: 120 }, order),
    ...lookup("refund", { refund: "RF-10002", amount: 12 }, order),
    ...lookup("get_order", { error: "timeout" }, order),
    assistant("Done."),
  ]);
  expect(facts).toMatch(/Seur.*RF-10001, amount 120.*RF-10002, amount 12.*timeout/s);
});

test.each([
  [
    [user("So you will refund me the 120 € for order PED-48213."), assistant("No, that is not possible.")],
    "not possible",
  ],
  [
    [
      user("It broke."),
      assistant("I can give you a voucher for 25 € with code VAL-7731."),
      user("Hold on while I talk it over with my wife, who gets home from work tonight."),
      assistant("Of course."),
      user("We do not want it."),
      assistant("I see."),
    ],
    "do not want it",
  ],
])("an amount comes with its refusal, though that does not repeat it: %#", async (opening, refusal) => {
  expect(await factsOf(opening)).toMatch(new RegExp(`€.*${refusal}`, "s"));
});

test.each([
  [[user("I forgot my password. It was Gato7788x."), assistant("Ok.")]],
  [
    [
      user("Hi"),
      assistant("What password are you using?"),
      user("I think that I set it to the name of our old cat and a number, so Gato7788x"),
      assistant("Ok."),
    ],
  ],
  [[user("Hi"), ...lookup("reset_password", "Gato7788x", { user: "U-10023" }), assistant("Ok.")]],
  [[user("Hi"), ...lookup("login", "ok", { args: ["ana", "Gato7788x"] }), assistant("Ok.")]],
])("a password stays out when only its surroundings name it: %#", async (opening) => {
  expect(await factsOf(opening)).not.toContain("Gato7788x");
});

test.each([
  "My daughter is allergic to nuts and the cookie was sold as safe.",
  "La clave es que llegue antes del viernes a Zaragoza.",
  "The hinge pin is broken on the wardrobe door.",
])("an everyday word is no secret: %s", async (said) => {
  expect(await factsOf([user(said), assistant("Ok.")])).toContain(said);
});

test("remove takes only what it names", async () => {
  const rude = "Whoever packed PED-94120 is a fool.";
  const opening = [
    user("My order PED-94120 goes to 141 Quarry Lane."),
    assistant("Noted."),
    ...chatter(3),
    user(rude),
    assistant("Sorry."),
  ];
  const summarizer = createSummarizer({ model: "extractive" });
  const { state } = await prepare(opening);
  expect(() => summarizer.correct(state, { remove: ["41"] })).toThrow(/holds no "41"/);
  const { report } = await prepare(opening, "", summarizer.correct(state, { remove: [rude] }));
  expect(report.record).toContain("My order PED-94120 goes to 141 Quarry Lane.");
  expect(report.record).not.toContain("fool");
});
