import { count } from "./measures.js";

const SUBJECTS = [
  "weather",
  "garden",
  "river",
  "valley",
  "meadow",
  "forest",
  "harbour",
  "orchard",
  "hillside",
  "shore",
];
const STATES = ["calm", "grey", "quiet", "damp", "bright", "still", "mild", "pale", "cool", "hazy", "bare", "green"];

/** Prose that says nothing about any chat. No sentence repeats, so none can be dropped as a loop. */
export function filler(tokens: number, first = 0): string {
  const sentences = STATES.flatMap((state) =>
    SUBJECTS.map((it) => `The ${it} was ${state} for most of that long while.`),
  );
  let text = "";
  for (const sentence of [...sentences.slice(first), ...sentences.slice(0, first)])
    if (count(text) < tokens - 5) text = `${text} ${sentence}`.trim();
  return text;
}

export const FILLER = filler(200);

const FILLERS = Array.from({ length: 50 }, (_, first) => filler(200, first));

/** A model that writes another filler at each call. Like a real summary, each ends the prefix that a cache can serve. */
export function changingFiller(): () => Promise<string> {
  let written = 0;
  return async () => FILLERS[written++ % FILLERS.length] ?? "";
}
