import { timeOf } from "../../core/base/time.js";
import type { Conversation } from "./common/conversation.js";
import { type Entry, type Reading, tally } from "./common/reading.js";
import { readWrittenTime } from "./common/written-time.js";

/** Clocks may differ by this many milliseconds. */
const SKEW = 60_000;

const runsBackwards = (steps: number[]): boolean =>
  steps.filter((step) => step < 0).length > 2 * steps.filter((step) => step > 0).length;

/** Turns round the conversations whose times clearly run backwards. Other steps back in time get a notice. */
export function putInOrder(conversations: Conversation[], reading: Reading): void {
  const timed = reading.entries.filter(({ times, isPlaced }) => times?.some(Boolean) && !isPlaced);
  const entries = new Map<object, Entry>(timed.map((entry) => [entry.message, entry]));
  const all = conversations.map(({ messages }) => {
    const own = messages.flatMap((message) => entries.get(message) ?? []);
    return { messages, own, steps: own.slice(1).map((entry, at) => stepBetween(own[at] ?? entry, entry) || 0) };
  });
  const isFileBackwards = runsBackwards(all.flatMap(({ steps }) => steps));
  for (const { messages, own, steps } of all) {
    // One step back may be a wrong clock, so the rest of the file decides.
    const [first = 0, second] = steps.filter(Boolean);
    const isTurned = second ? runsBackwards(steps) : isFileBackwards && first <= 0;
    if (isTurned) messages.reverse();
    if (isTurned) tally(reading, "newestFirst", { advice: 'To keep their order, give --time-column "".' });
    for (const [at, step] of steps.entries())
      if (isTurned ? step > SKEW : step < -SKEW) tally(reading, "outOfOrder", own[at + 1]?.place);
  }
}

/** In milliseconds. Where dates are missing or in doubt, only the hours of one written day compare. */
function stepBetween(from: Entry, to: Entry): number {
  const [start, end] = [from, to].map(({ message }) => timeOf(message));
  if (start && end) return start.startsWith(end) || end.startsWith(start) ? 0 : Date.parse(end) - Date.parse(start);
  const [one, other] = [from, to].map(({ times = [] }) => readWrittenTime(times.join(" ")));
  if (one?.days?.dmy !== other?.days?.dmy || one?.days?.mdy !== other?.days?.mdy) return 0;
  const step = Date.parse(`2000-01-01T${other?.clock}`) - Date.parse(`2000-01-01T${one?.clock}`);
  // With no day, a step of over six hours may as well cross midnight, or noon on a clock of twelve.
  return one?.days || Math.abs(step) < 6 * 3_600_000 ? step : 0;
}
