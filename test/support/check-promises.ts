// The first seven promises of docs/promises.md, each with no more leeway than its limits need.
import type { Result } from "./hosts.js";
import { newlyBroken } from "./provider-rules.js";
import { rejection } from "./simulated-anthropic.js";
import type { Scenario } from "./simulation.js";
import { FAILING, tagsIn } from "./tracing-model.js";
import { blocksOf, type Request, read, sizeOf, textOf, type Wire } from "./wire.js";

/** A text in the conversation, which starts and ends with a tag. */
export interface Piece {
  text: string;
  value?: string;
  kind?: "user" | "system" | "reminder" | "result";
}

/** One call of `prepare`. */
export interface Scene {
  scenario: Scenario;
  given: Request;
  result: Result;
  prompt: string;
  /** Everything said in the conversation as it now stands. */
  pieces: Piece[];
  request: Piece;
  /** All that the user has written since the last reply in words. */
  unanswered: Piece[];
  /** The tags behind the summary that was sent. */
  read: Set<string>;
  /** The tags that the summary model has been shown, whatever became of its answers. */
  shown: Set<string>;
  /** The call before, unless the history has been edited since. */
  previous: Scene | undefined;
}

/** The planner counts a record as a message of its own, also where it is joined to one. */
const FRAME_SLACK = 8;

const isFromUser = ({ role, blocks }: Wire) => role === "user" && blocks.some(({ type }) => type === "text");
const warned = ({ result }: Scene, code: string) => result.report.warnings.filter((warning) => warning.code === code);
const ever = (scene: Scene | undefined, codes: string[]): boolean =>
  scene !== undefined && (codes.some((code) => warned(scene, code).length > 0) || ever(scene.previous, codes));
/** A host that keeps only the model's input has thrown away whatever an earlier call left out of it. */
const discarded = (scene: Scene | undefined, ...codes: string[]) =>
  scene?.scenario.host.startsWith("carries") && ever(scene, codes);

const mayLack = (scene: Scene, code: string) =>
  warned(scene, code).length > 0 ||
  discarded(scene.previous, code) ||
  (scene.scenario.settings.outputMessagesKey === "messages" && ever(scene.previous, [code]));

/** With neither the old messages nor the state, only what was shown is left, so a loss is reported once. */
const hasOnlyRecord = ({ scenario: { host, settings } }: Scene) =>
  settings.outputMessagesKey === "messages" && /no state|store/.test(host);

const isInParts = ({ result }: Scene) => result.report.summary?.startsWith("Latest part: ");

const lostPart = (scene: Scene): boolean =>
  warned(scene, "summary_cut").some(
    ({ message }) => message.includes("oldest part") || (message.includes("only its start") && isInParts(scene)),
  ) ||
  (hasOnlyRecord(scene) && scene.previous !== undefined && lostPart(scene.previous));

const mayBeCleared = ({ scenario: { settings } }: Scene, text: string) =>
  settings.preset === "agent" && settings.outputMessagesKey !== "messages" && text.length >= 300;

/** Whether a warning names the value, or its own message was shortened. Where only the record is kept, once is enough. */
function isOwnedUp(scene: Scene, value: string, text: string): boolean {
  const { scenario, result, previous } = scene;
  if (warned(scene, "facts_omitted").some(({ message }) => new RegExp(`${value}\\b`).test(message))) return true;
  const isInWindow = scene.pieces.findIndex((piece) => piece.text === text) >= firstUnsummarized(scene);
  if (warned(scene, "message_shortened").length > 0 && isInWindow && !textOf(scenario.format, result).includes(text))
    return true;
  const keepsLess = hasOnlyRecord(scene) || scenario.host.startsWith("carries");
  return keepsLess && previous !== undefined && isOwnedUp(previous, value, text);
}

/** The first piece that the summary model has not been shown, or the live request if that is earlier. */
const firstUnsummarized = ({ pieces, shown, unanswered }: Scene) =>
  pieces.findIndex((piece) => unanswered.includes(piece) || !tagsIn(piece.text).every((tag) => shown.has(tag)));

/** Whether the record that was sent before would not fit beside the messages that are sent now, or beside the new ones with their thinking. */
const isCrowded = ({ result: { report: now } }: Scene, { result: { report: before } }: Scene) =>
  (now.tokensAfter - now.sections.facts + before.sections.facts + FRAME_SLACK > now.budget ||
    before.tokensAfter + now.tokensBefore - before.tokensBefore + FRAME_SLACK > now.budget) &&
  now.sections.facts < before.sections.facts;

const squeezed = (now: Scene, before: Scene) =>
  isCrowded(now, before) ||
  ["message_shortened", "summary_cut", "facts_omitted", "request_summarized"].some(
    (code) => JSON.stringify(warned(now, code)) !== JSON.stringify(warned(before, code)),
  );

/** Each returns what went wrong, if anything did. `sent` is all the text that the model receives. */
const PROMISES: Record<string, (scene: Scene, sent: string) => string | false | undefined> = {
  "it fits"({ scenario: { format, settings }, result }) {
    const size = sizeOf(format, result);
    const { tokensAfter } = result.report;
    return (size > tokensAfter || tokensAfter > (settings.maxTokens ?? 1024)) && `${size}, reported as ${tokensAfter}`;
  },

  "nothing leaves unread"(scene, sent) {
    if (warned(scene, "stand_in").length + warned(scene, "message_refused").length > 0) {
      const failed = scene.scenario.steps.some(({ model }) => model && FAILING.includes(model));
      return !failed && "a stand-in was used, and the model never failed";
    }
    if (discarded(scene.previous, "stand_in", "message_shortened", "summary_cut")) return false;
    if (warned(scene, "summary_cut").length > 0 && scene.read.size === 0) return false;
    // A summary in parts loses its oldest, whose messages the model must still have been shown.
    const seen = lostPart(scene) ? scene.shown : scene.read;
    const unread = scene.pieces.filter(
      ({ text, kind }) =>
        !(kind === "result" && mayBeCleared(scene, text)) &&
        !sent.includes(text) &&
        !tagsIn(text).every((tag) => seen.has(tag)),
    );
    const shortened = warned(scene, "message_shortened").length > 0 ? sent.split("[…shortened").length - 1 : 0;
    return unread.length > shortened && `${unread.map(({ text }) => tagsIn(text)[0])} left`;
  },

  "it is valid"({ scenario: { format, settings }, given, result }) {
    return newlyBroken(format, given, result).join() || (!settings.keepThinking && rejection(format, result));
  },

  "the live request stays"(scene) {
    const { scenario, result, request, prompt } = scene;
    const [first] = read(scenario.format, result);
    const [system] = blocksOf(first?.role === "system" ? [first] : [], "text");
    const own = scenario.settings.summaryRole === "system" ? system?.text.slice(0, prompt.length) : system?.text;
    if ((own ?? "") !== prompt) return "the system prompt changed";
    if (warned(scene, "message_shortened").some(({ message }) => message.includes("live request"))) return false;
    const fromUser = blocksOf(read(scenario.format, result).filter(isFromUser), "text");
    const written = fromUser.map(({ text }) => text.replace(/^.*\[End of (record|earlier messages)/s, "")).join("\n");
    const due = mayLack(scene, "request_summarized") ? [request] : scene.unanswered;
    const missing = due.filter(({ text }) => !written.includes(text));
    if (missing.length === 0) return false;
    return (
      !discarded(scene.previous, "message_shortened") && `${missing.map(({ text }) => tagsIn(text)[0])} is missing`
    );
  },

  "the live request stays, and so do instructions"(scene) {
    if (mayLack(scene, "instruction_summarized") || mayLack(scene, "message_shortened")) return false;
    const notes = read(scene.scenario.format, scene.result).filter(({ role }) => role === "system");
    const written = blocksOf(notes, "text").map(({ text }) => text);
    const missing = scene.pieces.filter(({ kind, text }) => kind === "system" && !written.includes(text));
    return missing.length > 0 && `${missing.map(({ text }) => tagsIn(text)[0])} is missing`;
  },

  "a failure loses nothing"(scene, sent) {
    if (sent.includes("BAD ANSWER")) return "a bad answer was used";
    if (sent.split("[End of record").length > 2) return "summaries stack";
    const current = new Set(scene.pieces.flatMap(({ text }) => tagsIn(text)));
    const stale = [...scene.read].filter((tag) => !current.has(tag));
    if (stale.length > 0) return `the summary covers ${stale}, which was edited away`;
    const { previous, scenario, result } = scene;
    if (!previous || scenario.host === "no state" || result.report.summarizedMessages === 0) return false;
    if (warned(scene, "summary_cut").length > 0 || discarded(previous, "summary_cut")) return false;
    return [...previous.read].some((tag) => !scene.read.has(tag)) && "the last good summary was replaced";
  },

  "exact values survive"(scene, sent) {
    if (scene.scenario.settings.facts === false) return false;
    const lost = scene.pieces.filter(
      ({ text, value }) => value && !sent.includes(value) && !isOwnedUp(scene, value, text),
    );
    return lost.length > 0 && `${lost.map(({ value }) => value)} lost without a warning that names it`;
  },

  "the prefix holds still"(scene) {
    const { scenario, result, previous } = scene;
    const { format, settings, host } = scenario;
    if (!previous || result.report.summarized || (host === "no state" && previous.result.report.summarized)) return;
    if (result.report.clearedMessages !== previous.result.report.clearedMessages) return;
    // A store may hold a further summary, from a branch that was abandoned.
    if (host === "store" && result.report.summarizedMessages > previous.result.report.summarizedMessages) return;
    // An exchange too large for the window takes room from the record, and may get some back on the next call.
    if (squeezed(scene, previous)) return;
    const [before = [], now = []] = [previous.result, result].map((request) => read(format, request));
    // Recalled passages are joined to the live request, so the prefix holds only up to it.
    const recalls = settings.recall === "auto" && previous.result.report.summarizedMessages > 0;
    const isTyped = ({ blocks: [first] }: Wire) =>
      first?.type === "text" && !first.text.startsWith("<system-reminder>");
    const still = recalls ? before.findLastIndex((wire) => isFromUser(wire) && isTyped(wire)) : before.length;
    const moved = before.slice(0, still).findIndex((wire, at) => JSON.stringify(wire) !== JSON.stringify(now[at]));
    return moved >= 0 && `message ${moved} changed without a new summary`;
  },
};

export function checkPromises(scene: Scene): void {
  const sent = textOf(scene.scenario.format, scene.result);
  const broken = Object.entries(PROMISES).flatMap(([promise, check]) => {
    const fault = check(scene, sent);
    return fault ? [`${promise}: ${fault}`] : [];
  });
  if (broken.length > 0) throw new Error(broken.join("; "), { cause: scene });
}
