import { expect, test } from "vitest";
import { Postings } from "./postings.js";

test("postings are found, taken back and added again across pages", () => {
  const postings = new Postings();
  const termsAt = (at) =>
    new Map([
      ["all", at / 7],
      [`rest ${at % 3}`, 1],
    ]);
  for (let at = 0; at < 2000; at++) postings.add(at, termsAt(at));
  for (let at = 1999; at >= 500; at--) postings.removeLast(termsAt(at));
  for (let at = 500; at < 1200; at++) postings.add(at, new Map([["new", 2]]));
  const [all, rest, added, none] = postings.find(["all", "rest 1", "new", "none"], 1100, 550);
  expect(all).toEqual(Array.from({ length: 500 }, (_, back) => [499 - back, (499 - back) / 7]));
  expect([rest.length, added.length, added[0], none]).toEqual([167, 550, [1099, 2], []]);
});
