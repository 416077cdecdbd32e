import { signal } from "@preact/signals";
import type { PageEvent, PageFailure } from "../src/server/page/protocol.js";
import { keptSignal } from "./storage.js";

export const access = keptSignal("access", { token: "", key: "" });
/** Why the access dialog is open. */
export const accessPrompt = signal<"asked" | "needed">();

export function failureOf(error: unknown): PageFailure {
  // Anything else was thrown by reading an answer that is not this server's JSON.
  return (Object(error).cause as PageFailure | undefined) ?? { code: "unreadable", message: String(error) };
}

function fail(failure: PageFailure): never {
  throw new Error(failure.message, { cause: failure });
}

function offline(): never {
  return fail({ code: "offline", message: "No answer" });
}

/** Paths are relative, so that the page also works under a prefix behind a reverse proxy. */
async function request(path: string, body?: object, options?: RequestInit): Promise<Response> {
  const { token, key } = access.peek();
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { ...(token && { "x-summarizer-token": token }), ...(key && { authorization: `Bearer ${key}` }) },
    body: body instanceof Blob ? body : JSON.stringify(body),
    ...options,
  }).catch(offline);
  if (response.ok) return response;
  const answer: { error?: PageFailure } = await response.json().catch(() => ({}));
  if (answer.error?.code === "access_token_required") accessPrompt.value = "needed";
  if (answer.error?.code) return fail(answer.error);
  return fail({ code: response.status === 413 ? "body_too_large" : "unreadable", message: response.statusText });
}

export async function call<Result>(path: string, body?: object, options?: RequestInit): Promise<Result> {
  return (await request(path, body, options)).json();
}

/** The events of a replay or chat, in the batches in which they arrive. It throws unless the last one says done. */
export async function* stream(path: string, body: object, signal: AbortSignal): AsyncGenerator<PageEvent[]> {
  const reader = (await request(path, body, { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const chunk = (await reader?.read().catch(offline))?.value ?? offline();
    const end = chunk.lastIndexOf("\n");
    const lines = end < 0 ? [] : (rest + chunk.slice(0, end)).split("\n");
    rest = end < 0 ? rest + chunk : chunk.slice(end + 1);
    const events = lines.map((line): PageEvent => JSON.parse(line));
    yield events;
    const last = events.at(-1);
    if (last?.type === "error") fail(last.error);
    if (last?.type === "done") return;
  }
}

export function threadPath(id: string): string {
  return `v1/threads/${encodeURIComponent(id)}`;
}
