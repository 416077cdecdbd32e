export type Kind = "custom" | "link" | "email" | "date" | "amount" | "phone" | "id";

export interface Found {
  kind: Kind;
  value: string;
  start: number;
}

const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary|rero)?|mar(?:ch|zo)?|apr(?:il)?|mayo?|jun(?:e|io)?|jul(?:y|io)?|aug(?:ust)?|sept?(?:ember|iembre)?|" +
  "oct(?:ober|ubre)?|nov(?:ember|iembre)?|dec(?:ember)?|ene(?:ro)?|abr(?:il)?|ago(?:sto)?|setiembre|dic(?:iembre)?)\\b";
const DAY = "\\d{1,2}(?:st|nd|rd|th|º)?";
const YEAR = "(?:(?:,| de| del)? \\d{4}(?!\\d))?";
const NUMBER = "\\d{1,12}(?:[.,']\\d{1,6}| \\d{3}(?!\\d)){0,5}";
const CURRENCY = "(?:USD|EUR|GBP|MXN|ARS|COP|CLP|PEN|BRL|CNY|RMB|JPY|CAD|AUD|CHF)";
const MONEY_WORD =
  "(?:euros?|d[óo]lar(?:es)?|dollars?|pesos?|soles|pounds?|libras?|cents?|c[ée]ntimos?|percent|por ciento)";
/** A value does not start in the middle of a Latin word or a number. Chinese has no spaces, so it may follow a character. */
const START = "(?<![A-Za-zÀ-ÿ\\d_])";

/** Earlier patterns win an overlap. Every repeat is bounded, so time grows in proportion to the text. */
const PATTERNS: [Kind, RegExp, hint: RegExp][] = [
  ["link", /\b(?:https?:\/\/|www\.)[^\s<>"'`，。；）]{1,500}(?<![.,;:!?)])/g, /:\/\/|www\./],
  ["email", /(?<![\w.+-])[\w.+À-ÿ-]{1,64}@[A-Za-z\d-]{1,63}(?:\.[A-Za-z\d-]{1,63}){1,5}/g, /@/],
  [
    "link",
    /(?<![\w/.:<\\-])(?:(?:~|\.{1,2})?(?:\/[\w.@À-ÿ-]{1,80}){2,20}|[A-Za-z]:(?:\\[\w.À-ÿ-]{1,80}){1,20}|(?:[\w.-]{1,80}\/){1,20}[\w.-]{1,80}\.[A-Za-z]\w{0,4}\b)(?<!\.)/g,
    /[/\\]/,
  ],
  [
    "date",
    new RegExp(
      `(?<![A-Za-z\\d_/-])(?:\\d{4}[-/]\\d\\d?[-/]\\d\\d?(?:T[\\d:.]{5,15}(?:Z|[+-]\\d\\d:\\d\\d)?)?|\\d\\d?([/.-])\\d\\d?\\1(?:\\d{4}|\\d\\d)|` +
        `${DAY} (?:de |of )?${MONTH}${YEAR}|${MONTH}\\.? ${DAY}${YEAR}|(?:\\d{4}年)?\\d\\d?月\\d\\d?[日号])(?![\\d_]|-\\d)`,
      "gi",
    ),
    /\d/,
  ],
  [
    "amount",
    new RegExp(
      `(?:(?:US|MX|R)?[$€£¥￥]|${START}(?:${CURRENCY}|S/))\\s?${NUMBER}|${START}(?<!\\d[.,])${NUMBER}\\s?(?:[$€£%]|[万]?(?:美元|欧元|元|块)|(?:${CURRENCY}|${MONEY_WORD})\\b)`,
      "gi",
    ),
    /\d/,
  ],
  // A number with no currency, as a tool's text labels it.
  [
    "amount",
    /\b(?=\d)(?<=\b(?:total|amount|price|refund|importe|precio|monto|saldo|reembolso)["'*]{0,2}[:=]\*{0,2} ?)\d{1,12}(?:[.,]\d{1,3}){1,4}\b/gi,
    /[:=]/,
  ],
  // With dots in it: F-2024.001, or a national id with its check character.
  ["id", /(?<![\w.-])(?:[A-Z]{1,8}[.-]?\d{2,12}(?:\.\d{2,12}){1,4}|\d{1,3}(?:\.\d{3}){2}-[\dA-Z]{1,2})\b/g, /\d\.\d/],
  // An IBAN, in groups.
  ["id", /\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){3,7}(?: \d{1,3})?\b/g, /\d \w{4} /],
  [
    "phone",
    /(?<![\w.,+#/-])(?:\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ .-]\d{2,8}){0,4}(?<=[\d ).-]{8})|\(\d{2,4}\) ?\d{3,4}[ .-]?\d{4}|\d{2,4}(?: \d{2,4}){2,4}(?<=[\d ]{11})|0\d{2,4} \d{6,8}|\d{3}\.\d{3}\.\d{4})(?![\w-])/g,
    /\d\d/,
  ],
  [
    "id",
    /(?<![A-Za-zÀ-ÿ\d_]|\d[.:])(?=[A-Za-z_#/-]{0,64}\d|#?[A-Z]{2})#?[A-Za-z\d]{1,64}(?:[-_/][A-Za-z\d]{1,64}){0,8}(?![A-Za-zÀ-ÿ\d]|[.:]\d)/g,
    /[\dA-Z]/,
  ],
];

/** What an identifier is called, in prose or as a key in a tool's text: `order_id`, `orderId`. */
const NOUN =
  "(?<![A-Za-zÀ-ÿ])(?:order|booking|reservation|ticket|invoice|tracking|account|confirmation|ref(?:erence)?|code|coupon|voucher|id|" +
  "pedido|orden(?: de compra)?|folio|gu[íi]a|reserva|factura|incidencia|referencia|localizador|seguimiento|c[óo]digo|cup[óo]n)" +
  "(?:s|id|number)?\\b|订单|单号|编号";
const NAMED = new RegExp(NOUN, "gi");
const GAP = "[\\s:*\"'`：=>(«“]*";
/** Words that announce or correct an identifier, after which a short number or a run of capitals is one. */
const ANNOUNCED = new RegExp(
  `(?:${NOUN}|\\b(?:case|caso|cuenta|number|n[úu]mero|(?:no|nro|n[úu]m)\\.|nro|ending(?: in| with)?|(?:termina|acaba)(?:da)? en)s?|` +
    `\\b(?:perd[óo]n|sorry|i meant|quise decir|sino),?|\\bn\\.?[º°]|号码|尾号)` +
    `(?: del? \\p{L}+ (?:es|era))?${GAP}(?:(?:is|it['’]s|es|era|fue|was|el|la|是|为|号)${GAP}){0,2}$`,
  "iu",
);
/** A quantity or an ordinal: 30-day, 128GB, 2nd, 24/7. */
const QUANTITY = /^\d+(?:(?:st|nd|rd|th|s|[ap]m|[kmgt]b|[kmc]?[gml]|min|h|x)$|-[a-z]+(?:-[a-z]+)*$)|^\d\d?[/-]\d\d?$/i;
const IN_NUMBER = /^\d+,\d\d?(?![.,]?\d|,)|^\d{3},\d{3}\b/;

/** The last word in a text that names a kind of identifier, such as "pedido". */
export function identifierNoun(text: string): string | undefined {
  return text.match(NAMED)?.at(-1);
}

function isIdentifier(token: string, text: string, start: number): boolean {
  const digits = /\d/.test(token);
  if (token.length < 3 || (!digits && !/^#?[A-Z][A-Z_-]{4,}$/.test(token)) || QUANTITY.test(token)) return false;
  // A comma after digits may part the cells of a table, or be inside a number: 48213,50 or 250,000.
  if (IN_NUMBER.test(text.slice(start, start + token.length + 5))) return false;
  if (digits && (token.length >= 5 || token.startsWith("#") || /^[A-Z]+-?\d+$/.test(token))) return true;
  return ANNOUNCED.test(text.slice(Math.max(0, start - 40), start).normalize());
}

/** The exact values in a text, in order. */
export function findValues(given: string, custom: RegExp[] = []): Found[] {
  if (custom.length === 0 && !/[\d@/\\]|[A-Z]{5}|www\./.test(given)) return [];
  const text = given.replace(/[\u00a0\u202f]/g, " ");
  const found: Found[] = [];
  let taken: Uint8Array | undefined;
  const scan = (kind: Kind, pattern: RegExp): void => {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const { 0: value, index: start } = match;
      if (!value) pattern.lastIndex += (text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
      if (!value || (kind === "id" && !isIdentifier(value, text, start))) continue;
      taken ??= new Uint8Array(text.length);
      if (taken.subarray(start, start + value.length).includes(1)) continue;
      taken.fill(1, start, start + value.length);
      found.push({ kind, value: given.slice(start, start + value.length), start });
    }
  };
  for (const { source, flags } of custom) scan("custom", new RegExp(source, `${flags.replace(/[gy]/g, "")}g`));
  for (const [kind, pattern, hint] of PATTERNS) if (hint.test(text)) scan(kind, pattern);
  return found.sort((a, b) => a.start - b.start);
}

/** Whether the value stands in the text as itself, and not as a part of a longer one. */
export function occursIn(text: string, value: string): boolean {
  const bare = value.replace(/^#/, "");
  for (let at = text.indexOf(bare); at >= 0 && bare; at = text.indexOf(bare, at + 1)) {
    if (standsAlone(text, bare, at)) return true;
  }
  return false;
}

/** The letter of an escape, as in JSON's "\n", is no part of the word after it. */
const WORD = /(?<=\\)[nrt]|[A-Za-z\d]+/g;
/** In characters. A shorter text is quicker to search again for each value. */
const INDEXED_FROM = 10_000;
/** An index takes as long to make as so many searches. */
const INDEXED_AFTER = 200;

/** `occursIn` for many values and one long text, which it reads only once. */
export function createValueFinder(text: string): (value: string) => boolean {
  if (text.length < INDEXED_FROM) return (value) => occursIn(text, value);
  let known: Map<string, number[]> | undefined;
  let searches = 0;
  return (value) => {
    if (searches++ < INDEXED_AFTER) return occursIn(text, value);
    known ??= placesOfWords(text);
    const places = known;
    const bare = value.replace(/^#/, "");
    const words = [...bare.matchAll(WORD)].map(({ 0: word, index }) => ({ index, found: places.get(word) ?? [] }));
    const [rarest] = words.sort((a, b) => a.found.length - b.found.length);
    if (!rarest) return occursIn(text, value);
    return rarest.found.some(
      (at) => text.startsWith(bare, at - rarest.index) && standsAlone(text, bare, at - rarest.index),
    );
  };
}

function placesOfWords(text: string): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const { 0: word, index } of text.matchAll(WORD)) if (!places.get(word)?.push(index)) places.set(word, [index]);
  return places;
}

function standsAlone(text: string, value: string, at: number): boolean {
  // Beside a long identifier, a comma parts cells and not digits.
  const apart = (side: string): string => (/^[\w-]{5,}$/.test(value) ? side.replace(",", " ") : side);
  const before = apart(text.slice(Math.max(0, at - 2), at));
  const after = apart(text.slice(at + value.length, at + value.length + 2));
  const inWord =
    (/^\w/.test(value) && /(?<!\\)[A-Za-z\d]$/.test(before)) || (/\w$/.test(value) && /^[A-Za-z\d]/.test(after));
  const inNumber = (/^\d/.test(value) && /\d[.,]$/.test(before)) || (/\d$/.test(value) && /^[.,]\d/.test(after));
  return !inWord && !inNumber;
}
