import { expect } from "vitest";
import { defaultFormat, formatOf } from "../../src/core/messages/formats/detect.js";

/** The format is found as the engine finds it, so these exercise detection too. */
export const formatFor = (message) => formatOf(message) ?? defaultFormat;
export const read = (message) => formatFor(message).read(message);

/** Gives one answer for every part of a type, and checks that the original is left alone. */
export function edit(message, type, answer): any {
  const before = JSON.stringify([message, { ...message }]);
  const format = formatFor(message);
  expect(format.edit(message, () => undefined)).toBe(message);
  const edited = format.edit(message, (part) => (part.type === type ? answer : undefined));
  expect(JSON.stringify([message, { ...message }])).toBe(before);
  return edited;
}

export const base64 = Buffer.from(Array.from({ length: 600 }, (_, index) => index % 256)).toString("base64");
