import type { Table } from "../tables/read.js";

export const MASK = "[secret]";
const BARE_NAMES =
  "passw(?:or)?d|passcode|passphrase|pwd|passwort|kennwort|schl(?:ü|ue)ssel|(?:wi-?fi|wlan|wpa2?)[ _-]?key|senha|mot de passe|(?:client)?secret|(?:api|private|access|secret)[ _-]?key|" +
  "(?:access|api|auth|refresh)?token|(?<!return[ _])authorization|cookie|cvv2?|cvc|pin|nip|otp|(?:security|verification)[ _]code|" +
  "contrase[ñn]a|clave(?![ _](?:de[ _])?(?:rastreo|producto))|c[óo]digo[ _](?:de[ _])?(?:seguridad|verificaci[óo]n)";

/** The first may end a longer word, as in "newpassword". */
const NAMES = `[a-z]{0,12}${BARE_NAMES}`;
/** Few texts pass this quick test, and all that have a name do. */
const MAY_NAME = new RegExp(`${BARE_NAMES}|pass|密码|密钥|验证码`, "iu");
const SECRET_KEY = new RegExp(`(?:^|[\\W_])(?:${NAMES})s?(?:$|[\\W_])|密码|密钥`, "i");
/** A name, a few words at most, and then whatever is declared or looks like more than a word. */
const DECLARED = new RegExp(
  `((?<![\\p{L}\\d])(?:${NAMES})(?![\\p{L}\\d])|密码|密钥|验证码)` +
    `((?:[ ]+[\\p{L}\\d#-]{1,16}){0,5}?(?:["'*]{0,2}[ ]*(?:[:=：]|是|为|(?:is|es|was|era|ist|est|é)(?!\\p{L}):?))(?:\\*\\*)?\\s*(?:Bearer |Basic )?|[ \\t]*(?:\\p{L}{1,12}[ ]+){0,3}(?=[!-~]{0,40}\\d))` +
    `("[^"\\n]{1,200}"|[^\\s，。]{3,2000})`,
  "giu",
);
const DECLARED_AFTER = new RegExp(`(?<!\\S)(?=\\S{0,40}\\d)\\S{3,200}(?= (?:is my|es mi) (?:${NAMES})\\b)`, "gi");
/** "pass" is an everyday word, so what follows it must look like a password: letters in lower case, and a digit. */
const AFTER_PASS =
  /(?<=(?<!boarding |day |season )\b[Pp]ass(?: is| es)?[:= ] ?)(?=\S{0,40}\d)(?=\S{0,40}[a-z])\S{6,200}/g;
/** Letters in lower case and a digit. An identifier mostly has none of the first, or has a prefix or an address around it. */
const PASSWORD_SHAPE =
  /(?<![\w@./\\-])(?=[A-Za-z\d!#$%&*?]{0,60}\d)(?=[A-Za-z\d!#$%&*?]{0,60}[a-z]{2})[A-Za-z][A-Za-z\d!#$%&*?]{5,60}(?![\w@/-]|\.\w)/g;
/** The rest of a sentence that speaks of a password, and about one more. */
const AFTER_PASSWORD = /(?:passw(?:or)?d|passwort|kennwort|senha|mot de passe|contrase[ñn]a)[^\n]{1,160}\S{0,60}/gi;
const EVERYDAY_NAME = /^(?:cookie|pin|nip|clave|secret|token|authorization|schl(?:ü|ue)ssel)$/i;
const SIGN_IN = /log_?[io]n|sign_?in|authenticate/i;
/** Words after which the value is no longer the secret's: "my password fails and the order is…", "clave de rastreo". */
const OTHER_THING =
  /\b(order|booking|ticket|invoice|tracking|reference|pedido|reserva|factura|rastreo|seguimiento|env[íi]o)\b/i;
/** Unless the secret belongs to that thing: "contraseña del pedido: …", "the PIN for order 4812 is…". */
const BELONGS_TO = /^ +(?:de|del|para|of|for|on|do|da) (?!.*\b(?:and|y|e|but|pero)\b).*(?:[:=]|\b(?:is|es|was|era)\b)/i;
const KEY_SHAPE =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*-----)?|\b(?:[sr]k[-_][\w-]{12,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|AKIA[A-Z\d]{16}|AIza[\w-]{30,}|hf_\w{20,}|whsec_\w{16,}|(?<!-)eyJ[\w-]{8,}\.[\w.-]{16,}|Bearer [\w.~+/=-]{12,})|(?<=:\/\/)[^\s/@:]{1,100}:[^\s/@]{1,200}(?=@)|(?<=[?&](?:key|sig|signature|X-Amz-Signature|auth)=)[^\s&]+/g;
const CARD = /(?<![\w-])[2-6]\d{3}(?:\d{9,15}|(?:[\s.-]\d{4}){3}|[\s.-]\d{6}[\s.-]\d{4,5})(?![\w-])/g;

/** A card's expiry and its code come right after its number, under any name. */
const CARD_AND_REST = new RegExp(`(${CARD.source})((?:(?!${CARD.source})[^\\[]){0,80}(?!\\d))?`, "g");
const CARD_DETAIL = /(?<![\w#.,-])(?:\d\d ?\/ ?\d{2,4}|\d{3,4})(?![\w-]|[.,]\d| ?(?:[€$£%]|euro|peso|d[oó]l))/gi;

function maskCardDetails(rest: string): string {
  const [own = ""] = rest.split(OTHER_THING, 1);
  return own.replace(CARD_DETAIL, MASK) + rest.slice(own.length);
}

/** Whether a question, or a JSON key with its words set apart, names a secret. */
export function namesSecret(text: string): boolean {
  return MAY_NAME.test(text) && SECRET_KEY.test(text);
}

function isOfOtherThing(name: string, between: string): boolean {
  // In Mexico, "la clave del pedido" is its number.
  return OTHER_THING.test(between) && (/^clave$/i.test(name) || !BELONGS_TO.test(between));
}

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, digit, at) => sum + (at % 2 ? (digit * 2) % 9 || (digit && 9) : digit), 0) % 10 === 0;
}

/** "The pin is broken" and "la clave es que llegue" declare nothing. One word that ends the sentence may be a secret. */
function isEverydayUse(name: string, between: string, value: string, after: string): boolean {
  if (!EVERYDAY_NAME.test(name) || /[:=：]/.test(between)) return false;
  // "La queja tiene la clave AC-60218": nobody chooses a password in the shape of a reference.
  if (/^[A-Z]{1,8}-\d{3,}\W?$/.test(value)) return true;
  if (/[\d"]/.test(value)) return false;
  const endsSentence = /[.,;!]$/.test(value) || !/^ +\p{L}/u.test(after);
  return !(endsSentence && /^(clave|secret)$/i.test(name));
}

function maskPasswordShapes(text: string): string {
  return text.replace(PASSWORD_SHAPE, MASK);
}

/** Whether a question asks for what can only be a secret, unlike "a cookie or a brownie?". */
export function asksForPassword(question: string): boolean {
  return namesSecret(question.replace(/\b(?:cookie|secret|schl(?:ü|ue)ssel)s?\b/gi, ""));
}

export function holdsPasswordShape(text: string): boolean {
  return maskPasswordShapes(text) !== text;
}

/** A tool that deals in passwords may take or give one under no name. */
export function maskForTool(tool: string, text: string): string {
  return isSecretKey(tool) || SIGN_IN.test(tool) ? maskPasswordShapes(text) : text;
}

/** Hides passwords, keys and full card numbers, as far as their shape or the words before them give them away. */
export function maskSecrets(given: string): string {
  const text = given.replace(KEY_SHAPE, MASK);
  return (MAY_NAME.test(text) ? maskNamed(text) : text).replace(CARD_AND_REST, (all, number, rest = "") =>
    passesLuhn(number) ? MASK + maskCardDetails(rest) : all,
  );
}

function maskNamed(text: string): string {
  return text
    .replace(DECLARED, (all, name, between, value, at, whole) => {
      const isSecret =
        !isOfOtherThing(name, between) && !isEverydayUse(name, between, value, whole.slice(at + all.length));
      return isSecret ? name + between + MASK : all;
    })
    .replace(AFTER_PASSWORD, maskPasswordShapes)
    .replace(DECLARED_AFTER, MASK)
    .replace(AFTER_PASS, MASK);
}

/** Hides what is known by its text, such as a secret, wherever a model has copied it. */
export function withoutTexts(text: string, secrets: string[], mask = MASK): string {
  const hide = (rest: string, secret: string): string =>
    rest.replace(
      new RegExp(`(?<![\\p{L}\\p{N}-])${secret.replace(/[^\p{L}\p{N}]/gu, ".")}(?![\\p{L}\\p{N}])`, "gu"),
      mask,
    );
  return secrets.filter((secret) => text.includes(secret)).reduce(hide, text);
}

export function holdsMask(text: string): boolean {
  return text.includes(MASK);
}

const VALUE_COLUMN = /(?:^|\.)(?:value|valor|val|answer|respuesta|content|text)$/i;

/** A JSON key or a heading, with the words of `apiKey` set apart. */
function isSecretKey(key: string): boolean {
  return namesSecret(key.replace(/([a-z])([A-Z])/g, "$1_$2"));
}

/** A table without its secrets: those that a key names, those that a cell beside them names, and those known by shape. */
export function withoutSecrets({ name, columns, rows }: Table): Table {
  const open = columns.flatMap((column, at) => (isSecretKey(name) || isSecretKey(column) ? [] : [at]));
  const hasValueColumn = columns.some((column) => VALUE_COLUMN.test(column));
  const clean = (row: string[]): string[] => {
    // As in { name: "password", value: "…" }, or a table of two columns.
    const naming =
      hasValueColumn || columns.length === 2 ? row.findIndex((cell) => cell.length < 40 && isSecretKey(cell)) : -1;
    return open.map((at) => {
      const isNamed =
        naming >= 0 && at !== naming && (hasValueColumn ? VALUE_COLUMN.test(columns[at] ?? "") : at > naming);
      const cell = row[at] ?? "";
      if (isNamed || (cell.startsWith("[") && isSecretKey(cell.split(";", 1)[0] ?? ""))) return MASK;
      return cell.length < 8 ? cell : maskSecrets(cell);
    });
  };
  return { name, columns: open.map((at) => columns[at] ?? ""), rows: open.length > 0 ? rows.map(clean) : [] };
}
