import { type GivenRole, INTERNAL_NOTE, type ReadOptions } from "../common/conversation.js";
import { cleanName, isNoteName, statedRole } from "../common/names.js";
import { fail } from "../common/problem.js";
import { givenRoles } from "../common/speakers.js";
import { readWrittenTime } from "../common/written-time.js";

const TIME = String.raw`(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[\sT])?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d|\s?[ap]\.?\s?m\b\.?)?`;
const STAMP = String.raw`(?:[\[(][^\])]{0,30}\d:\d\d[^\])]{0,20}[\])]|${TIME})`;
const EMOJI = String.raw`\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}`;
/** After a timestamp, anything can be a name. */
const NAME = String.raw`(?:[\p{L}+~@${EMOJI}]|(?<=[\])\-–|]\s)\d)[\p{L}\p{M}\p{N}\p{Cf}\s.'’_@+~&<>${EMOJI}-]{0,119}?`;
/** `User: …`, `**User:** …`, `[10:32] User: …`, `1/2/25, 10:32 - User: …` or `User (10:32): …` */
const LABEL = new RegExp(
  String.raw`^(?<indent>\s{0,80})\p{Cf}?(?<before>${STAMP}\s{0,9}(?:[-–|]\s)?)?(?<bold>\*\*)?\p{Cf}?(?<name>${NAME})` +
    String.raw`(?:\s\((?<aside>[^):]{1,40})\))?\s{0,9}(?<after>${STAMP})?(?:\k<bold>\s?[:：]|[:：]\k<bold>)(?!//)`,
  "iu",
);
export const SENTENCE = /^[¿¡]|[.?!…]$/;
const PARTICLE = /^(?:de|del|la|las|los|y|i|da|do|dos|di|van|von|der|el|al|<?\S+@\S+|\P{L}+)$/u;
const LONGEST_FIELD = 40;

export interface Label {
  index: number;
  name: string;
  role: GivenRole | undefined;
  text: string;
  stamped: boolean;
  /** Its timestamp without the brackets, or a date in brackets after the name. */
  time: string | undefined;
  /** The text is a few words and no sentence, like the value of a form's field. */
  terse: boolean;
}

/** Capitalized words, with any particles, emoji or email address. */
export function isProperName(name: string): boolean {
  return /^\p{Lu}/u.test(name) && name.split(" ").every((word) => /^\p{Lu}/u.test(word) || PARTICLE.test(word));
}

/** Tells whether a line starts with a name that the user gave a role, or that states its own. */
export function speakerTest({ roles }: ReadOptions): (line: string) => boolean {
  const givenRole = givenRoles(roles);
  return (line) => {
    const name = cleanName(LABEL.exec(line)?.groups?.name ?? "");
    return name !== "" && (givenRole(name) ?? statedRole(name) ?? "text") !== "text";
  };
}

/** The lines that start with `Name:`, but for those in code fences or in an indented list of details. */
export function findLabels(lines: string[], options: ReadOptions): Label[] {
  const givenRole = givenRoles(options.roles);
  const labels: Label[] = [];
  let margin = 0;
  let fence: number | undefined;
  let fencedSpeaker = false;
  for (const [index, line] of lines.entries()) {
    const label = LABEL.exec(line);
    const { indent = "", before, after, aside = "" } = label?.groups ?? {};
    const written = cleanName(label?.groups?.name ?? "");
    const name = isNoteName(written) || isNoteName(aside) ? INTERNAL_NOTE : written;
    const text = line.slice(label?.[0].length).trim();
    const role = (name && givenRole(name)) || statedRole(name) || (name === INTERNAL_NOTE ? "skip" : undefined);
    const speaks = role !== undefined && role !== "text";
    const fenced = fence !== undefined;
    if (line.split("```").length % 2 === 0) fence = fenced ? undefined : index;
    if (fenced && speaks) fencedSpeaker = true;
    const stamp = (before ?? after)?.replace(/^[[(]|[\])]?\s*[-–|]?\s*$/g, "").trim();
    const isProse = name.length > LONGEST_FIELD && !role && !stamp && !isProperName(name);
    if (fenced || !name || isProse) continue;
    const terse = !SENTENCE.test(text) && text.split(/\s+/, 5).length <= 4;
    const listed = indent.length > margin + 1 && /:\s*$|^\s*[^:]{1,40}: /.test(lines[index - 1] ?? "");
    const previous = labels.at(-1);
    const followsTurn = previous?.index === index - 1 && (previous.role ?? "text") !== "text";
    if (listed && terse && (!followsTurn || lines[index - 1]?.trimEnd().endsWith(":"))) continue;
    if (speaks) margin = indent.length;
    const time = stamp ?? (/\D/.test(aside) && readWrittenTime(aside) ? aside : undefined);
    labels.push({ index, name, role, text, stamped: Boolean(stamp), time, terse });
  }
  if (fence !== undefined && fencedSpeaker) fail("openFence", [], { line: fence + 1 });
  return labels;
}
