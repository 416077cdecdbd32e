const MASK = "[secret]";
const NAMES =
  "password|passwd|passcode|passphrase|pwd|secret|api[ _-]?key|private[ _-]?key|access[ _-]?key|token|authorization|cookie|" +
  "cvv2?|cvc|pin|otp|security[ _]code|contrase[ñn]a|clave|c[óo]digo de seguridad";

const SECRET_KEY = new RegExp(`(?:^|[\\W_])(?:${NAMES})s?(?:$|[\\W_])|密码|密钥`, "i");
/** A name, a few words at most, and then whatever is declared or looks like more than a word. */
const DECLARED = new RegExp(
  `((?<![\\p{L}\\d])(?:${NAMES})(?![\\p{L}\\d])|密码|密钥|验证码)` +
    `((?:[ ]+\\p{L}{1,12}){0,5}?(?:["']?[ ]*(?:[:=：]|是|为|(?:is|es|was|era)\\b:?))[ ]*(?:Bearer |Basic )?|[ ]*(?:\\p{L}{1,12}[ ]+){0,3}(?=[!-~]{0,40}\\d))` +
    `("[^"\\n]{1,200}"|[^\\s，。]{3,2000})`,
  "giu",
);
/** Words after which the value is no longer the secret's: "my password fails and the order is…", "clave de rastreo". */
const OTHER_THING =
  /\b(order|booking|ticket|invoice|tracking|reference|pedido|reserva|factura|rastreo|seguimiento|env[íi]o)\b/i;
const KEY_SHAPE =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*-----)?|\b(?:[sr]k[-_][\w-]{12,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|AKIA[A-Z\d]{16}|AIza[\w-]{30,}|hf_\w{20,}|whsec_\w{16,}|eyJ[\w-]{8,}\.[\w.-]{16,}|Bearer [\w.~+/=-]{12,})|(?<=:\/\/)[^\s/@:]{1,100}:[^\s/@]{1,200}(?=@)|(?<=[?&](?:key|sig|signature|X-Amz-Signature|auth)=)[^\s&]+/g;
const CARD = /(?<![\w-])[2-6]\d{3}(?:\d{9,15}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5})(?![\w-])/g;

/** Whether a JSON key, with its words set apart, names a secret. */
export function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key);
}

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, digit, at) => sum + (at % 2 ? (digit * 2) % 9 || (digit && 9) : digit), 0) % 10 === 0;
}

/** Hides passwords, keys and full card numbers, as far as their shape or the words before them give them away. */
export function maskSecrets(text: string): string {
  return text
    .replace(KEY_SHAPE, MASK)
    .replace(DECLARED, (all, name, between) => (OTHER_THING.test(between) ? all : name + between + MASK))
    .replace(CARD, (number) => (passesLuhn(number) ? MASK : number));
}

export function holdsMask(text: string): boolean {
  return text.includes(MASK);
}
