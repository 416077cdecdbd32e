import { fieldsOf, stringOf } from "../../base/fields.js";
import { EVERYONE_ELSE, type GivenRole, INTERNAL_NOTE, NO_SPEAKER } from "./conversation.js";
import { cleanName, fold, formsOf, statedRole } from "./names.js";
import { type Locator, type Problem, quote, quoteAll } from "./problem.js";
import { leaveOut, type Reading, type Spoken } from "./reading.js";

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
/** A name with more messages than this is a person's, however it reads. */
const MOST_REPEATS_OF_A_NOTICE = 3;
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
  return (name) =>
    exact.get(keyOf(name)) ??
    formsOf(name)
      .map((form) => loose.get(form))
      .find(Boolean);
}

interface Settled {
  /** Those with the most messages first. */
  speakers: Speaker[];
  skipped: Set<object>;
  problem?: Problem | undefined;
}

/** Gives each message the role of its speaker. */
export function settleSpeakers(reading: Reading): Settled {
  const byName = new Map<string, [Spoken, ...Spoken[]]>();
  for (const spoken of reading.spoken) {
    const key = keyOf(spoken.name);
    if (!byName.get(key)?.push(spoken)) byName.set(key, [spoken]);
  }
  const { roles = {} } = reading.options;
  const givenRole = givenRoles(roles, byName);
  const skipped = new Set<object>();
  const speakers: Speaker[] = [];
  const inDoubt: Spoken[] = [];
  let firstUnknown: Locator | undefined;

  for (const all of byName.values()) {
    const [{ message, mayBeText = false, place }] = all;
    const name = cleanName(all[0].name);
    const given = givenRole(name);
    const unsaid = name === NO_SPEAKER || name === INTERNAL_NOTE;
    const stated = all.find(({ role }) => role)?.role ?? (mayBeText ? undefined : statedRole(name));
    const own = (given === "text" && !mayBeText ? undefined : given) ?? (unsaid ? "skip" : stated);
    const isOther = !own && !mayBeText;
    const others = roles[EVERYONE_ELSE];
    const role = isOther && others !== "text" ? others : own;
    const sample = [message.content]
      .flat()
      .map((block) => stringOf(fieldsOf(block).text ?? block))
      .join(" ")
      .slice(0, SAMPLE_LENGTH);
    speakers.push({ name, role, isOther, mayBeText, messages: all.length, sample });

    if (!role) firstUnknown ??= place;
    const isTakenUnseen = isOther && role && role !== "skip";
    if (isTakenUnseen && all[0].mayBeNotice && all.length <= MOST_REPEATS_OF_A_NOTICE) inDoubt.push(all[0]);
    if (unsaid && !given) {
      const advice = `To keep them, give ${roleFlag(name, "system")} (or user, assistant).`;
      const code = name === NO_SPEAKER ? "noSpeaker" : "internalNotes";
      leaveOut(reading, code, all.length, () => ({ ...place(), setting: "roles", advice }));
    }
    for (const { message } of all) {
      if (role === "skip") skipped.add(message);
      else message.role = role;
    }
  }
  reading.notices.push(...noticeAbout(inDoubt));
  const unknown = speakers.filter(({ role }) => !role);
  const problem = firstUnknown && { ...askAbout(unknown), ...firstUnknown() };
  return { speakers: speakers.toSorted((one, other) => other.messages - one.messages), skipped, problem };
}

function noticeAbout(inDoubt: Spoken[]): Problem[] {
  const [first] = inDoubt;
  if (!first) return [];
  const names = inDoubt.map(({ name }) => cleanName(name));
  const advice = `Give each a role, or leave it out with ${roleFlag(cleanName(first.name), "skip")}.`;
  return [{ code: "mayBeNotices", values: [quoteAll(names)], setting: "roles", advice, ...first.place() }];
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
