import type { Fields } from "../../../core/base/fields.js";
import { groupBy } from "../../../core/base/group-by.js";
import { layoutOf, type Reading, tally } from "../common/reading.js";
import { objectsIn } from "../common/values.js";
import type { Row, Said } from "./record.js";
import { isMessage } from "./unread.js";

type ParentOf<Node> = (node: Node) => Node | undefined;

/** The nodes from a tree's root to a leaf. An edit or a regenerated answer starts another branch. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: ParentOf<Node>): Set<Node> {
  const branch = new Set<Node>();
  for (let node = leaf; node !== undefined && !branch.has(node); node = parentOf(node)) branch.add(node);
  return new Set([...branch].reverse());
}

/** Without times, the last in the file. */
export function latestLeaf<T>(nodes: T[], parentOf: ParentOf<T>, timeOf: (node: T) => unknown): T | undefined {
  const parents = new Set(nodes.map(parentOf));
  const countOf = (node: T): number => Number(timeOf(node)) || Date.parse(String(timeOf(node)));
  const leaves = nodes.filter((node) => !parents.has(node));
  return leaves.sort((one, other) => countOf(one) - countOf(other) || 0).at(-1);
}

/** Takes the replies that a record holds out of it, and puts them after it. Only children can be versions. */
export function withReplies(records: Fields[], reading: Reading): (Said & { record: Fields })[] {
  const all: (Said & { record: Fields })[] = [];
  const waiting: typeof all = records.map((record) => ({ record })).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { record } = next;
    const key = layoutOf(record, reading).replies.find((key) => isMessage(objectsIn(record[key])[0], reading));
    const { [key ?? "\n"]: replies, ...value } = record;
    all.push(key ? { ...next, value } : next);
    const parent = key === "children" ? record : undefined;
    for (const reply of objectsIn(replies).reverse()) waiting.push({ record: reply, parent });
  }
  return all;
}

/** Keeps the latest branch of a tree of versions. Where siblings have different speakers, they are replies instead. */
export function withoutOtherVersions(rows: Row[], reading: Reading): Row[] {
  const cell = ({ fields }: Row, [key = "\n"]: string[]): unknown => fields[key] || undefined;
  const byId = new Map<unknown, Row>();
  for (const row of rows) byId.set(cell(row, row.layout.id), row).set(row.said.record, row);
  const parentOf = (row: Row): Row | undefined => byId.get(row.said.parent ?? cell(row, row.layout.parent) ?? "");
  const isOneSided = (siblings: Row[]) => groupBy(siblings, (row) => row.role ?? row.name ?? row.message.role).size < 2;
  if (!rows.some(parentOf) || ![...groupBy(rows, parentOf).values()].every(isOneSided)) return rows;
  // A log of questions and their answers has a root for each question, and goes no deeper.
  const roots = new Set(rows.filter((row) => !parentOf(row)));
  if (!reading.app && roots.size > 1 && rows.every((row) => roots.has(parentOf(row) ?? row))) return rows;
  const leaf = latestLeaf(rows, parentOf, ({ times }) => times?.[0]);
  const branch = branchTo(leaf, parentOf);
  for (const row of rows) if (!branch.has(row)) tally(reading, "otherBranches", row.place);
  return [...branch];
}
