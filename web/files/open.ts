import { signal } from "@preact/signals";
import type { PageFailure, PageFile } from "../../src/server/page/protocol.js";
import type { ReadOptions } from "../../src/tools/files/common/conversation.js";
import { complain, replay } from "../actions.js";
import { call, failureOf } from "../api.js";
import { explain } from "../failures/explain.js";
import { notice } from "../scene.js";
import type { OpenedFile } from "./opened.js";
import { problemText } from "./texts.js";

/** The file whose screen is open. */
export const settling = signal<OpenedFile>();
export const reading = signal(false);

let latest = new AbortController();

/** Resolves to nothing if a newer reading took its place. */
async function read(file: File, options: ReadOptions): Promise<PageFile | { failure: PageFailure } | undefined> {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  reading.value = true;
  try {
    const body = new Blob([`${JSON.stringify({ ...options, name: file.name })}\n`, file]);
    return await call<PageFile>("page/file", body, { signal });
  } catch (error) {
    if (signal.aborted) return undefined;
    return { failure: failureOf(error) };
  } finally {
    if (!signal.aborted) reading.value = false;
  }
}

export function closeScreen(): void {
  latest.abort();
  reading.value = false;
  settling.value = undefined;
}

/** Replays a file that is in no doubt, and opens the screen for any other that a choice can settle. */
export async function openFile(file: File): Promise<void> {
  closeScreen();
  const result = await read(file, {});
  if (!result) return;
  if ("failure" in result) return complain(() => `${file.name}: ${explain(result.failure)}`);
  const { problem, conversations, notices, headings } = result;
  const opened = { file, options: {}, read: result, index: 0 };
  notice.value = undefined;
  if (problem && !problem.setting && headings.length === 0) complain(() => `${file.name}: ${problemText(problem)}`);
  else if (problem || conversations.length > 1 || notices.some(({ setting }) => setting)) settling.value = opened;
  else play(opened);
}

export function pickFile(): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => input.files?.[0] && openFile(input.files[0]);
  input.click();
}

let rereading: Promise<void> | undefined;

/** Reads the file on the screen again, with these choices on top of the earlier ones. */
export function choose(changes: ReadOptions): void {
  const before = settling.value;
  if (!before) return;
  const options = { ...before.options, ...changes };
  settling.value = { ...before, options, failure: undefined };
  rereading = read(before.file, options).then((result) => {
    const now = settling.value;
    if (!result || !now) return;
    if ("failure" in result) settling.value = { ...now, ...result };
    else settling.value = { ...now, read: result, index: result.conversations[now.index] ? now.index : 0 };
  });
}

/** Replays the chosen conversation once the latest choice has been read. Resolves to whether it could. */
export async function confirm(): Promise<boolean> {
  if (settling.value?.failure) choose({});
  await rereading;
  const opened = settling.value;
  if (!opened || opened.failure || opened.read.problem || reading.value) return false;
  closeScreen();
  play(opened);
  return true;
}

export function play(opened: OpenedFile): void {
  const { file, read, index } = opened;
  const chosen = read.conversations[index];
  if (!chosen) return;
  const which = read.conversations.length > 1 ? ` · ${chosen.title ?? chosen.id ?? index + 1}` : "";
  void replay(file.name + which, chosen, { file: opened });
}
