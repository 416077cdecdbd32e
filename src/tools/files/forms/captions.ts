// WebVTT and SubRip. Teams names a cue's speaker with `<v Name>`, and Zoom with `Name:`.

import { fromHtml } from "../common/content.js";
import type { Conversation } from "../common/conversation.js";
import { fail } from "../common/problem.js";
import type { Reading } from "../common/reading.js";

export const CAPTIONS = /^\s*(WEBVTT|\d+ *\n[\d:,.]+ --> )/;
const CUE_TIMES = /^\s*[\d:]+[.,]\d+\s+-->/;
const VOICE = /^<v(?:\.[^\s>]+)?\s+([^>]+)>(.*)/;
const LABEL = /^(?:- |>> )?([^:.?!¿¡]{1,60}|[^:]{1,30}):(?:\s+|$)(.*)/;

export function readCaptions(text: string, reading: Reading): Conversation[] {
  reading.app = "WebVTT";
  const hasVoices = /<v[.\s]/.test(text);
  let isInCue = false;
  for (const [index, line] of text.split("\n").entries()) {
    const pieces = isInCue && !CUE_TIMES.test(line) ? line.split(/(?=<v[.\s])/) : [];
    isInCue = CUE_TIMES.test(line) || (isInCue && line.trim() !== "");
    for (const piece of pieces.filter((one) => one.trim())) {
      const [, name = "", words = piece] = (hasVoices ? VOICE : LABEL).exec(piece.trim()) ?? [];
      const last = reading.entries.at(-1)?.message;
      const message = { role: undefined, content: fromHtml(words) };
      // What names no speaker goes on from the cue before.
      if (!name && last) last.content = `${last.content} ${message.content}`.trim();
      else reading.entries.push({ message, name: fromHtml(name), place: { line: index + 1 } });
    }
  }
  if (reading.entries.every(({ name }) => !name)) fail("emptySpeakers");
  return [{ messages: reading.entries.map(({ message }) => message) }];
}
