import type { Role } from "./conversation.js";

/** A name without its case, accents, spaces or punctuation: "ID de conversación" is "iddeconversacion". */
export function fold(name: string): string {
  const lower = name.normalize("NFKD").toLowerCase();
  return lower.replace(/[^\p{L}\p{N}]/gu, "") || lower.trim();
}

export const names = (list: string): Set<string> => new Set(list.split(/\s+/));

export const isYes = (cell: unknown): boolean => /^(true|t|verdadero|yes|y|si|s|1|x)$/.test(fold(String(cell)));

const NOTE = /^((internal|private)(note|comment)|(nota|comentario)(intern|privad)[ao])$/;
const ROLES: [Role, Set<string>][] = [
  ["user", names("user human customer client visitor enduser usuario usuaria humano cliente clienta visitante")],
  ["assistant", names("assistant ai bot chatbot agent model gpt chatgpt asistente ia agente asesor asesora")],
  ["system", names("system developer sistema")],
  ["tool", names("tool herramienta")],
];

/** A name as it is shown: without direction marks, odd spaces, or the "~" that WhatsApp puts before a stranger's. */
export function cleanName(name: string): string {
  return name
    .normalize("NFC")
    .replace(/[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^ ?~(?=.)/, "")
    .trim();
}

/** The folded forms that a name answers to: "Agente (Luis)" is also "Agente" and "Luis". */
export function formsOf(name: string): string[] {
  const [, main, aside] = /^([^(<]+)[(<]([^()<>]+)[)>]$/.exec(name) ?? [];
  return (main && aside ? [name, main, aside] : [name]).map(fold);
}

/** The role that a name such as "Cliente" or "Agente (Luis)" states. */
export function statedRole(name: string): Role | undefined {
  const forms = formsOf(name);
  return forms.map((form) => ROLES.find(([, known]) => known.has(form))?.[0]).find(Boolean);
}

/** Whether a name such as "Nota interna" or "Luis (private note)" says that the customer did not see the message. */
export function isNoteName(name: string): boolean {
  return formsOf(name).some((form) => NOTE.test(form));
}
