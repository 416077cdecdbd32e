import fc from "fast-check";
import { DIALECTS } from "./dialects.js";
import { HOSTS } from "./hosts.js";
import { FILLERS, type Scenario, type Step } from "./simulation.js";
import { FAILING, WORKING } from "./tracing-model.js";
import { FORMATS } from "./wire.js";

const sometimes = <Value>(arbitrary: fc.Arbitrary<Value>, oneIn: number) =>
  fc.oneof({ withCrossShrink: true }, { arbitrary: fc.constant(undefined), weight: oneIn - 1 }, arbitrary);

/** Mostly a sentence or two, at times a page, and now and then more than any budget. */
const size = fc.oneof(
  { withCrossShrink: true },
  { arbitrary: fc.nat(40), weight: 16 },
  { arbitrary: fc.nat(300), weight: 3 },
  { arbitrary: fc.nat(1500), weight: 1 },
);

const step: fc.Arbitrary<Step> = fc.record({
  says: size,
  thinks: sometimes(size, 2),
  calls: sometimes(fc.array(size, { minLength: 1, maxLength: 4 }), 2),
  approval: sometimes(fc.constant(true), 5),
  user: size,
  media: sometimes(fc.constantFrom("image", "file"), 8),
  also: sometimes(fc.constantFrom("user", "user", "system", "reminder"), 5),
  model: sometimes(fc.constantFrom(...WORKING, ...FAILING), 3),
  event: sometimes(fc.constantFrom("restart", "idle", "compact", "again", "branch", "edit", "edit in place"), 3),
  at: fc.nat(30),
});

const settings = fc
  .record({
    maxTokens: fc.integer({ min: 200, max: 1600 }),
    maxSummaryTokens: fc.integer({ min: 20, max: 190 }),
    outputMessagesKey: fc.constantFrom("llm_input_messages", "llm_input_messages", "messages"),
    summaryRole: fc.constantFrom("user", "system"),
    facts: fc.constantFrom(true, true, false),
    recall: fc.constantFrom(false, false, "auto"),
    background: fc.boolean(),
    mediaTokens: fc.constantFrom(85, 765),
    summaryContextWindow: fc.constantFrom(16_000, 1200),
  })
  .map((chosen) => (chosen.outputMessagesKey === "messages" ? { ...chosen, recall: false as const } : chosen));

/** Leaves out the two set-ups that docs/promises.md advises against. */
function isSupported({ format, host, settings }: Scenario): boolean {
  if ((settings.recall || settings.preset) && host.startsWith("carries")) return false;
  const moved =
    !DIALECTS[format].system && settings.summaryRole === "system" && settings.outputMessagesKey === "messages";
  return !(moved && (host === "no state" || host === "store"));
}

export const scenarios = (fixed: Partial<Scenario> = {}, added: Scenario["settings"] = {}): fc.Arbitrary<Scenario> =>
  fc
    .record({
      format: fc.constantFrom(...FORMATS),
      host: fc.constantFrom(...HOSTS),
      settings,
      system: fc.nat(12),
      filler: fc.constantFrom(...(Object.keys(FILLERS) as Scenario["filler"][])),
      steps: fc.array(step, { minLength: 1, maxLength: 24, size: "max" }),
      writesNotes: fc.boolean(),
    })
    .map((scenario) => ({ ...scenario, settings: { ...scenario.settings, ...added }, ...fixed }))
    .filter(isSupported);
