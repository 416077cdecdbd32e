import { SummarizerError } from "./errors.js";

/** For each option: its test, and what passes it, in words. */
export type Rules<Name extends string = string> = Record<Name, [test: (value: unknown) => boolean, expected: string]>;
type Rule = Rules[string];

export const isFunction: Rule = [(value) => typeof value === "function", "a function"];
export const isText: Rule = [(value) => typeof value === "string", "text"];

export function isCount(least: number, most = Number.MAX_SAFE_INTEGER): Rule {
  const test = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
  return [test, `a whole number from ${least} ${most === Number.MAX_SAFE_INTEGER ? "up" : `to ${most}`}`];
}

export function isTemplate(placeholder: string): Rule {
  return [(value) => typeof value === "string" && value.includes(placeholder), `text that contains ${placeholder}`];
}

export function oneOf(...allowed: unknown[]): Rule {
  return [(value) => allowed.includes(value), allowed.map((value) => JSON.stringify(value)).join(" or ")];
}

/** Refuses misspelt and wrong options. Returns those that are set. `owner` is the function that takes them. */
export function checkOptions<Options extends object>(options: Options, rules: Rules, owner: string): Options {
  if (typeof options !== "object" || options === null) {
    const names = Object.keys(rules).slice(0, 2).join(", ");
    throw new SummarizerError("invalid_setting", `${owner} takes an object of options, such as { ${names} }.`);
  }
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  for (const [setting, value] of given) {
    const rule = Object.hasOwn(rules, setting) ? rules[setting] : undefined;
    if (rule?.[0](value)) continue;
    const shown = typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : describe(value);
    const message = rule
      ? `${setting} must be ${rule[1]}, but it is ${shown}.`
      : `${owner} has no option "${setting}". ${suggest(setting, Object.keys(rules))}`;
    throw new SummarizerError("invalid_setting", message, { setting });
  }
  return Object.fromEntries(given) as Options;
}

function describe(value: unknown): string {
  return typeof value === "object" ? "an object" : typeof value === "function" ? "a function" : String(value);
}

/** Names the option that shares the most pairs of letters with the wrong one. */
function suggest(wrong: string, names: string[]): string {
  const pairs = (name: string): Set<string> => {
    const letters = name.toLowerCase().replace(/[^a-z]/g, "");
    return new Set([...letters].map((_, at) => letters.slice(at, at + 2)));
  };
  const given = pairs(wrong);
  const likeness = (name: string): number => {
    const own = pairs(name);
    return (2 * [...own].filter((pair) => given.has(pair)).length) / (own.size + given.size);
  };
  const [best = ""] = names.toSorted((a, b) => likeness(b) - likeness(a));
  return likeness(best) >= 0.5 ? `Did you mean "${best}"?` : `Its options are: ${names.join(", ")}.`;
}

export const isStore: Rule = [
  (value) => typeof Object(value).commit === "function" && typeof Object(Object(value).slots).commit === "function",
  "a store, such as memoryStore() or sqliteStore(path). One of your own needs `slots` too",
];
