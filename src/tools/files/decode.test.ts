import { expect, test } from "vitest";
import { decodeText, MAX_FILE_BYTES } from "./decode.js";

const text = "¿Señal de “89,90 €”?\nSí…\n";
const utf16 = (source) => Buffer.from(source, "utf16le");
const latin1 = (source) => Buffer.from(source, "latin1");

test.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a BOM", Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE with a BOM", utf16(`\ufeff${text}`)],
  ["UTF-16BE with a BOM", utf16(`\ufeff${text}`).swap16()],
  ["Windows-1252", latin1("\xbfSe\xf1al de \x9389,90 \x80\x94?\nS\xed\x85\n")],
  ["CRLF", Buffer.from(text.replaceAll("\n", "\r\n"))],
  ["CR", Buffer.from(text.replaceAll("\n", "\r"))],
])("reads %s", (_name, bytes) => expect(decodeText(bytes)).toBe(text));

/** Writes text in an encoding of one byte a character. */
function encode(source, encoding) {
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const alphabet = new TextDecoder(encoding).decode(everyByte, { stream: true });
  return Uint8Array.from(source, (character: string) => alphabet.indexOf(character));
}

function read(bytes) {
  const heard: string[] = [];
  return [decodeText(bytes, { onEncoding: (encoding) => heard.push(encoding) }), ...heard];
}

test.each([
  "Cliente: ¿Llega mañana?\nAgente: Sí.\n",
  "rol;texto\ncliente;Hola, ¿dónde está mi pedido?\nagente;Salió ayer",
  "Cliente: ¿mañana?\n".repeat(20),
  `${"a ".repeat(2e5)}ñ`,
])("reads Spanish in Windows-1252, and says so (%#)", (source) =>
  expect(read(latin1(source))).toEqual([source, "windows-1252"]),
);

test("reads UTF-8 that has a single accent", () => {
  const source = "que de la que de la el año que de la en el de";
  expect(read(Buffer.from(source))).toEqual([source]);
});

test.each([
  ["a lone word", "albarán?", "windows-1252"],
  ["Mac Roman", "¿Dónde estás?", "macintosh"],
  ["one Russian word", "Привет", "windows-1251"],
  ["a Polish sentence", "Zamówiłam buty, ale są za małe.", "windows-1250"],
])("names its guess for %s, and reads it rightly when told", (_name, source, encoding) => {
  expect(read(encode(source, encoding))).toHaveLength(2);
  expect(decodeText(encode(source, encoding), { encoding })).toBe(source);
});

test("names its guess for UTF-8 with a stray byte", () => {
  expect(read(Buffer.concat([Buffer.from(text.repeat(20)), latin1("a\xf1o")]))[1]).toBe("windows-1252");
});

test.each([
  ["utf-16le", utf16(text)],
  ["utf-16be", utf16(text).swap16()],
])("asks for the encoding of %s with no BOM, and reads it when told", (encoding, bytes) => {
  expect(() => decodeText(bytes)).toThrow(/UTF-16.*--encoding/);
  expect(decodeText(bytes, { encoding })).toBe(text);
});

test.each([
  [
    "windows-1251",
    "Здравствуйте, я заказал ботинки на прошлой неделе, но они мне малы. Можно ли поменять их на другой размер?",
  ],
  [
    "iso-8859-7",
    "Καλημέρα, παρήγγειλα τις μπότες την περασμένη εβδομάδα και μου είναι μικρές. Μπορώ να τις αλλάξω με το επόμενο νούμερο;",
  ],
])("reads %s, and says so", (encoding, source) => expect(read(encode(source, encoding))).toEqual([source, encoding]));

test("names the encoding only when it is not UTF-8", () => {
  expect(read(Buffer.from(text))).toEqual([text]);
  expect(read(Buffer.from(`\ufeff${text}`))).toEqual([text]);
  expect(read(utf16(`\ufeff${text}`))).toEqual([text, "utf-16le"]);
});

test("reads the encoding that it is given", () => {
  expect(decodeText(latin1("ma\x96ana est\x87"), { encoding: "macintosh" })).toBe("mañana está");
  expect(decodeText(latin1("5 \x80"), { encoding: "windows-1252" })).toBe("5 €");
});

test.each([
  ["a workbook", latin1("PK\x03\x04\x14\0"), undefined, /Excel.*CSV/],
  ["a PDF", latin1("%PDF-1.7"), undefined, /PDF.*pdftotext/],
  ["an image", latin1("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"), undefined, /binary/],
  ["bytes that the given encoding forbids", latin1("a\xf1o"), "utf-8", /not valid utf-8/],
  ["an unknown encoding", latin1("a"), "klingon", /Unknown encoding "klingon"/],
  ["a file over the limit", new Uint8Array(MAX_FILE_BYTES + 1), undefined, /64 MB/],
])("refuses %s", (_name, bytes, encoding, message) => expect(() => decodeText(bytes, { encoding })).toThrow(message));
