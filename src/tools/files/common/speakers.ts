import { fieldsOf, stringOf } from "../../../core/base/fields.js";
import { groupBy } from "../../../core/base/group-by.js";
import { EVERYONE_ELSE, type GivenRole, INTERNAL_NOTE, NO_SPEAKER } from "./conversation.js";
import { cleanName, fold, formsOf, isNoteName, statedRole } from "./names.js";
import { type Problem, quote, quoteAll } from "./problem.js";
import type { Entry, Reading } from "./reading.js";

export interface Speaker {
  name: string;
  /** Absent until the user gives one. */
  role?: GivenRole | undefined;
  /** Only "everyone else" gives it a role, or can. */
  isOther: boolean;
  /** It could also be a `Label:` within a message. */
  mayBeText: boolean;
  messages: number;
  /** The start of the first thing that it says. */
  sample: string;
}

const SAMPLE_LENGTH = 120;
const nameOf = ({ name = "" }: Entry): string => (isNoteName(name) ? INTERNAL_NOTE : cleanName(name));
const keyOf = (name: string): string => cleanName(name).toLowerCase();

/**
 * Looks up the roles that the user gave. A name may be typed loosely, without its accents or emoji, unless it is
 * exactly one of `present`: then "Ana" does not also stand for "Ana 🌻".
 */
export function givenRoles(
  roles: Record<string, GivenRole> = {},
  present: { has(key: string): boolean } = new Set(),
): (name: string) => GivenRole | undefined {
  const given = Object.entries(roles).filter(([name]) => name !== EVERYONE_ELSE);
  const exact = new Map(given.map(([name, role]) => [keyOf(name), role]));
  const loose = new Map(given.filter(([name]) => !present.has(keyOf(name))).map(([name, role]) => [fold(name), role]));
  const loosely = (name: string): GivenRole[] => formsOf(name).flatMap((form) => loose.get(form) ?? []);
  return (name) => exact.get(keyOf(name)) ?? loosely(name)[0];
}

/** Gives each message the role of its speaker, which may be "skip". The problem is about those who have none. */
export function settleSpeakers(reading: Reading): { speakers: Speaker[]; problem: Problem | undefined } {
  const spoken = reading.entries.filter(({ name }) => name !== undefined);
  const keys = new Map([...groupBy(spoken, ({ name }) => name)].map(([name, [one]]) => [name, keyOf(nameOf(one))]));
  const byName = groupBy(spoken, ({ name }) => keys.get(name) ?? "");
  const { roles = {} } = reading.options;
  const givenRole = givenRoles(roles, byName);
  const speakers = [...byName.values()].map((all): Speaker => {
    const [{ message, mayBeText = false, place }] = all;
    const name = nameOf(all[0]);
    const given = givenRole(name);
    const unsaid = name === NO_SPEAKER || name === INTERNAL_NOTE;
    const stated = all.find(({ role }) => role)?.role ?? (mayBeText ? undefined : statedRole(name));
    const own = (given === "text" && !mayBeText ? undefined : given) ?? (unsaid ? "skip" : stated);
    const isOther = !own && !mayBeText;
    const role = isOther && roles[EVERYONE_ELSE] !== "text" ? roles[EVERYONE_ELSE] : own;
    for (const entry of all) entry.message.role = given || unsaid ? role : (entry.role ?? role);

    if (isOther && role && role !== "skip" && reading.app === "WhatsApp" && mayBeNotice(name, all.length)) {
      const advice = `Give it a role, or leave it out with ${roleFlag(name, "skip")}.`;
      reading.notices.push({ code: "mayBeNotices", values: [quote(name)], ...place, setting: "roles", advice });
    } else if (unsaid && !given) {
      const advice = `To keep them, give ${roleFlag(name, "system")} (or user, assistant).`;
      const code = name === NO_SPEAKER ? "noSpeaker" : "internalNotes";
      reading.notices.push({ code, values: [String(all.length)], ...place, setting: "roles", advice });
    }
    const texts = [message.content].flat().map((block) => stringOf(fieldsOf(block).text ?? block));
    return { name, role, isOther, mayBeText, messages: all.length, sample: texts.join(" ").slice(0, SAMPLE_LENGTH) };
  });
  const first = spoken.find(({ message }) => !message.role);
  const problem = first && { ...askAbout(speakers.filter(({ role }) => !role)), ...first.place };
  return { speakers: speakers.sort((one, other) => other.messages - one.messages), problem };
}

/** Android writes notices like `Ana added you to a group in the community: Sales`. A name that talks on is a person's. */
function mayBeNotice(name: string, messages: number): boolean {
  const words = name.split(/\s+/).filter((word) => /^\p{L}/u.test(word));
  return messages <= 3 && words.length >= 3 && words.filter((word) => !/^\p{Lu}/u.test(word)).length >= 2;
}

function askAbout(unknown: Speaker[]): Problem {
  const names = unknown.map(({ name }) => name);
  const [name = ""] = names;
  const label = unknown.find(({ mayBeText }) => mayBeText);
  const asText = label ? `, or keep a label as text with ${roleFlag(label.name, "text")}` : "";
  const rest = unknown.some(({ isOther }) => isOther) && names.length > 1;
  const advice =
    `Give ${names.length > 1 ? "each a" : "its"} role, as in ${roleFlag(name, "user")} (or assistant, system, tool, skip)${asText}.` +
    (rest ? ` ${roleFlag(EVERYONE_ELSE, "user")} makes everyone else a customer.` : "");
  if (names.length > 1)
    return { code: "unknownSpeakers", values: [String(names.length), quoteAll(names)], setting: "roles", advice };
  return { code: label ? "doubtfulLabel" : "unknownSpeaker", values: [quote(name)], setting: "roles", advice };
}

/** A flag that can be pasted into a shell. What a shell or a terminal would act on is left out: names match without it. */
function roleFlag(name: string, role: GivenRole): string {
  const safe = name.replace(/["$`\\!%\p{Cc}]|(?!\u200d)\p{Cf}/gu, "");
  if (name.length > 300 || fold(safe) !== fold(name)) return `--role "${EVERYONE_ELSE}=${role}"`;
  return `--role "${safe}=${role}"`;
}
