import { clipAtSentence } from "../messages/clip.js";
import type { CountTokens } from "../messages/counter.js";
import { defuse } from "../state/forgery.js";
import type { ModelAnswer } from "../state/model.js";
import { type CheckedAnswer, checkAnswer, type Expected, type Fault } from "./answer.js";
import { type Callee, callModel, isModelFailure, modelFailed, type Task, TIMED_OUT } from "./caller.js";
import { LEAST_CHUNK } from "./chunk-limit.js";
import { classifyFailure } from "./failure.js";
import type { Form } from "./form.js";
import { lengthIn } from "./length.js";
import type { ModelStatus } from "./model-status.js";
import { SMALL_WINDOW } from "./prompts.js";
import { traceCall } from "./trace.js";
import { wasTruncated } from "./truncation.js";

export interface Prompt extends Expected {
  system: string;
  user: string;
  /** Our count of both. */
  tokens: number;
  /** How many of those are source text, if known. */
  chunkTokens?: number;
  /** The most that its notes should take. */
  notesTokens?: number | undefined;
}

export interface Written {
  text: string;
  form: Form | undefined;
  /** Whether it met its output cap among the notes. */
  lacksNotes: boolean;
  /** Whether its end is missing, because the model wrote too much. */
  wasCut: boolean;
}

const REASONING_TOKENS = 4096;
/** The caps for a model that needs more than that. Providers' own limits are such numbers. */
const LARGER_CAPS = [8192, 16_384, 32_768];
/** A smaller window has no room for the rules of the form. */
const LEAST_FORM_WINDOW = 2048;
/** The most of the window, less the answer, that the earlier notes take. */
const NOTES_SHARE = 0.7;
/** After so many answers with no tags, a model that has never used them is not the one that the conversation began with. */
const FORMLESS_ANSWERS = 3;
/** A filter may answer in any way. After so many failures at one place, the text there is under suspicion. */
const FAILURES_TO_SUSPECT = 3;

/** The causes of a `model_failed` error that the writer finds itself, where no error was thrown. */
const TRUNCATED = { code: "input_truncated" };
const REFUSED = { code: "content_filter" };

/** Whether the model, or its provider's filter, would not take what it was sent. */
function wasRefused(error: unknown): boolean {
  return isModelFailure(error) && (error.cause === REFUSED || classifyFailure(error.cause).kind === "refused");
}

export function warnOfCut(limit: number, { log }: Task): void {
  log.warn("summary_cut", `The model wrote more than ${limit} tokens, so its summary was cut at a sentence.`);
}

/** Gets a usable text of bounded length out of a model. */
export class Writer {
  readonly #callee: Callee;
  readonly #count: CountTokens;
  readonly #contextWindow: number;
  readonly #mayUseForm: boolean;
  readonly #status: ModelStatus;

  constructor({ contextWindow, ...callee }: Callee & { contextWindow: number }) {
    this.#callee = callee;
    this.#status = callee.status;
    this.#count = callee.count;
    this.#contextWindow = contextWindow;
    this.#mayUseForm = contextWindow >= LEAST_FORM_WINDOW && Object(callee.model).writesNotes !== false;
  }

  /** The tokens of source text that fit in a call, beside `fixed` tokens of prompt and an answer of `limit`. */
  chunkTokens(fixed: number, limit: number): number {
    const free = this.#contextWindow - fixed - this.#answerRoom(limit);
    return Math.max(LEAST_CHUNK, Math.min(this.#status.chunkLimit.tokens, free));
  }

  /** A small model that has ignored the form does better with a plain request. */
  get asksForForm(): boolean {
    const { knowsForm, formless } = this.#status;
    return this.#mayUseForm && (this.#contextWindow > SMALL_WINDOW || knowsForm || formless === 0);
  }

  /** The tokens of earlier notes that leave room for a chunk. They shrink with the chunks, after a request was too long. */
  mostNotesShown(limit: number): number {
    const free = this.#contextWindow - this.#answerRoom(limit);
    return Math.min(free * NOTES_SHARE - LEAST_FORM_WINDOW / 2, 4 * this.#status.chunkLimit.tokens);
  }

  /** Whether the error was an overflow that a smaller chunk than this one may cure. If so, chunks are now smaller. */
  shrinksAfter(error: unknown, chunk: number): boolean {
    if (!isModelFailure(error)) return false;
    const isOverflow = error.cause === TRUNCATED || classifyFailure(error.cause).kind === "overflow";
    return isOverflow && this.#status.chunkLimit.overflowed(chunk);
  }

  /** Whether the text that was sent may be what made the model fail. `place` stands for where in a conversation it starts. */
  mayBeRefusal(error: unknown, place: string, isSuspect: boolean): boolean {
    if (wasRefused(error)) return true;
    if (!isModelFailure(error) || error.cause === TIMED_OUT || error.cause === TRUNCATED) return false;
    if (classifyFailure(error.cause).kind !== "lasting") return false;
    return isSuspect || this.#status.countFailure(place) % FAILURES_TO_SUSPECT === 0;
  }

  /** At most `limit` tokens. Throws `model_failed` when the model gives nothing usable. */
  async write(prompt: Prompt, limit: number, task: Task): Promise<Written> {
    const first = await this.#ask(prompt, limit, task);
    this.#status.chunkLimit.succeeded(prompt.chunkTokens ?? 0);
    const written = this.#count(first.text) <= limit ? first : await this.#shorten(first, prompt, limit, task);
    if (written.wasCut) warnOfCut(limit, task);
    return written;
  }

  async #shorten(long: Written, prompt: Prompt, limit: number, task: Task): Promise<Written> {
    const draft = clipAtSentence(long.text, Math.min(5 * limit, this.chunkTokens(100, limit)), this.#count);
    const user = `<summary>\n${draft}\n</summary>\n\nThis summary is too long. Rewrite it in at most ${lengthIn(limit * 0.85, draft, this.#count)}, in the same language. Keep what the reader will need later, and copy identifiers and amounts exactly.`;
    const system = prompt.notesTokens ? "You shorten a summary. Answer with the summary alone." : prompt.system;
    const tokens = this.#count(system) + this.#count(user);
    const sources = prompt.sources && { conversation: draft, lastSummary: prompt.sources.lastSummary };
    const { text: shorter } = await this.#ask({ system, user, tokens, sources }, limit, task).catch((error) => {
      if (isModelFailure(error)) return long;
      throw error;
    });
    const text = clipAtSentence(shorter, limit, this.#count);
    return { ...long, text, wasCut: long.wasCut || text !== shorter };
  }

  /** The cap is not the summary's length: models count in other tokens, and some reason first. */
  #answerRoom(limit: number, raises = this.#status.raises): number {
    return Math.min(Math.floor(this.#contextWindow / 2), 2 * limit + 64 + (raises > 0 ? REASONING_TOKENS : 0));
  }

  /** The output caps to try, in turn. A model that reasons at length has a larger window than we take it to have. */
  #outputCaps(limit: number): number[] {
    const reasoned = this.#answerRoom(limit, 1);
    const larger = this.#contextWindow > SMALL_WINDOW ? LARGER_CAPS.map((cap) => Math.max(cap, reasoned)) : [];
    return [this.#answerRoom(limit, 0), reasoned, ...larger].slice(0, this.#status.mostRaises + 1);
  }

  /** Raises the cap for as long as reasoning uses it up, and remembers what the model needed. */
  async #attemptWithRoom(prompt: Prompt, limit: number, task: Task): Promise<CheckedAnswer> {
    const status = this.#status;
    const length = limit + (prompt.notesTokens ?? 0);
    const caps = this.#outputCaps(length);
    const needsRoom = ({ text, form, fault }: CheckedAnswer): boolean =>
      fault?.kind === "cut-off" &&
      this.#count(text) <= limit &&
      this.#count(form?.notes.map((note) => note.text).join() ?? "") <= length;
    let raises = Math.min(status.raises, caps.length - 1);
    let answer = await this.#attempt(prompt, caps[raises] as number, task);
    while (needsRoom(answer) && ++raises < caps.length) {
      if (raises > 1 && caps[raises] === caps[raises - 1]) continue;
      try {
        answer = await this.#attempt(prompt, caps[raises] as number, task);
      } catch (error) {
        // The same request was just taken, so it is the cap that the model does not allow.
        const isLasting = isModelFailure(error) && classifyFailure(error.cause).kind !== "passing";
        if (raises === 1 || !isLasting || error.cause === TIMED_OUT) throw error;
        status.mostRaises = raises - 1;
        return answer;
      }
      if (!answer.fault || needsRoom(answer)) status.raises = raises;
    }
    return answer;
  }

  async #ask(prompt: Prompt, limit: number, task: Task): Promise<Written> {
    const answer = await this.#attemptWithRoom(prompt, limit, task);
    const { text, form } = answer;
    const fault = this.#formFault(prompt, answer) ?? answer.fault;
    const isCutOff = fault?.kind === "cut-off";
    // What ran past the limit before it met the cap is too long either way, and is dealt with as that.
    const wasCut = isCutOff && this.#count(text) > limit && !form?.notes.length;
    const lacksNotes = isCutOff && Boolean(form?.notes.length);
    if (fault && !wasCut && !lacksNotes)
      throw modelFailed(fault.reason, fault.kind === "refused" ? REFUSED : undefined);
    const whole = form && lacksNotes ? { ...form, notes: form.notes.slice(0, -1), drop: [] } : form;
    return { text: defuse(text), form: whole, wasCut, lacksNotes };
  }

  /** An answer with no tags is a plain summary, unless this conversation's model has used the form before. */
  #formFault({ isForm, usesForm }: Prompt, { form, fault }: CheckedAnswer): Fault | undefined {
    const status = this.#status;
    if (!isForm) return undefined;
    status.knowsForm ||= form !== undefined;
    status.formless = form ? 0 : status.formless + 1;
    if (form || fault || !usesForm || (!status.knowsForm && status.formless > FORMLESS_ANSWERS)) return undefined;
    return { kind: "unusable", reason: "it did not answer in the form that it has used before." };
  }

  async #attempt(prompt: Prompt, maxOutputTokens: number, task: Task): Promise<CheckedAnswer> {
    const { system, user, tokens } = prompt;
    const messages = [
      { role: "system" as const, content: system },
      { role: "user" as const, content: user },
    ];
    const call = (): Promise<ModelAnswer> => callModel(this.#callee, { messages, maxOutputTokens, tokens }, task);
    const answer = await traceCall(this.#callee.model, { maxOutputTokens }, call);
    const read = answer.usage?.inputTokens;
    if (read && wasTruncated(read, tokens, this.#status.truncatesAt)) {
      this.#status.truncatesAt = read;
      const reason = `it read ${read} of about ${tokens} tokens. Set summaryContextWindow to its real window.`;
      const warning = "The summary model's server dropped part of a request, so it was asked again in smaller pieces.";
      task.log.warn("input_truncated", `${warning} Set summaryContextWindow to its real window.`);
      throw modelFailed(reason, TRUNCATED);
    }
    return checkAnswer(answer, prompt);
  }
}
