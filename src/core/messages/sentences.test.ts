import { expect, test } from "vitest";
import { sentences, wholeSentences } from "./sentences.js";

const split = wholeSentences;

test.each([
  [["Ya está enviado.", "Llegará mañana."]],
  [["No podemos avisar al Sr. Gómez ni a la Dra. Peña mañana.", "Lo siento."]],
  [["No cubre aprox. 30 € del pedido núm. A-4812 todavía.", "Gracias."]],
  [["We cannot, e.g. Visa or Amex payments, refund today.", "Sorry!"]],
  [["No puedo... Devolverte el dinero es imposible.", "Perdona."]],
  [['He wrote "No way. We will refund nothing" yesterday.', "Why?"]],
  [["Das Rad ist nicht am 3. März fertig.", "Schade."]],
  [["¿Un vale?", "no, gracias"]],
  [["我们不能退款。", "可以换货。"]],
])("%j", (sentences) => {
  const gap = /\p{sc=Han}/u.test(sentences[0]) ? "" : " ";
  expect(split(sentences.join(gap))).toEqual(sentences);
});

test("a wrapped line continues, and a list stays with what leads into it", () => {
  expect(split("We cannot\nRefund you $15.\r\n\r\nWe don't offer:\n\n- Vouchers.\n- Free returns\n\nSorry.")).toEqual([
    "We cannot Refund you $15.",
    "We don't offer: - Vouchers. - Free returns",
    "Sorry.",
  ]);
});

test("a long text is split as a short one is", () => {
  const sentences = Array.from({ length: 400 }, (_, at) => `Parcel 📦 number ${at} has not arrived.`);
  expect(split(sentences.join(" "))).toEqual(sentences);
});

test("text in lower case has sentences, but a quote never parts them", () => {
  const typed = "te doy 20 euros. (solo si lo devuelves) lo dijo Ana. vale";
  expect(sentences(typed)).toEqual(["te doy 20 euros. ", "(solo si lo devuelves) lo dijo Ana. ", "vale"]);
  expect(wholeSentences(typed)).toEqual([typed]);
});

test.each(["．", "।", "。"])("%s ends a sentence with no space after it", (mark) => {
  expect(sentences(`あい${mark}うえ`)).toEqual([`あい${mark}`, "うえ"]);
});
