// What tells one attached or returned file from another, as far as a summary can tell.
import type { Entry, Part } from "./formats/format.js";
import { hashText } from "./hash.js";
import type { Snapshot } from "./snapshot.js";

/** A way to sign a URL: the parameters that give it away, and those that change when it is signed again. */
const SCHEMES: [marks: RegExp[], renewed: RegExp][] = [
  // S3 and Google Cloud Storage, in versions 4 and 2 of their signatures.
  [[/[?&]x-(amz|goog)-signature=/i], /(?<=[?&])x-(amz|goog)-[\w-]+=[^&]*/gi],
  [
    [/[?&](AWSAccessKeyId|GoogleAccessId)=/, /[?&]Signature=/],
    /(?<=[?&])(AWSAccessKeyId|GoogleAccessId|Signature|Expires|x-amz-security-token)=[^&]*/g,
  ],
  // Azure Storage.
  [[/[?&]sv=/, /[?&]sig=/], /(?<=[?&])(sig|st|se|skt|ske)=[^&]*/g],
];

/** A URL without the signature that its owner renews. The rest of a query may name the file, so it counts. */
export function unsigned(address: string): string {
  const [, renewed] = SCHEMES.find(([marks]) => marks.every((mark) => mark.test(address))) ?? [];
  return renewed ? address.replace(renewed, "") : address;
}

/** Adds the addresses and texts of these parts' files to a running hash, which stays empty while there are none. */
export function hashWithFiles(hash: string, parts: readonly Part[]): string {
  const files = parts.flatMap((part) => {
    const address = part.type === "media" && part.address ? unsigned(part.address) : "";
    const contents = ("contents" in part && part.contents) || "";
    return address || contents ? [[address, contents]] : [];
  });
  return files.length > 0 ? hashText(hash + JSON.stringify(files)) : hash;
}

/** The keys under which the formats hold a file's own bytes. */
const BYTES_KEY = /^(data|base64|bytes|file_data|url|image_url|image)$/;

/** The same with all else that a message has beside its words: its time, how its calls went, its asides, and all of its files. */
export function hashWithDetails(hash: string, { parts, time, asides = [] }: Entry, snapshotOf: () => Snapshot): string {
  const statuses = parts.flatMap((part) => (part.type === "result" && part.status) || []);
  const rests = parts.flatMap((part) => ("rest" in part && part.rest) || []);
  const fields = parts.some((part) => part.type === "media" && !part.address) ? snapshotOf() : [];
  const bytes = fields.filter((value, at) => typeof value !== "symbol" && BYTES_KEY.test(String(fields[at - 1])));
  const details = [
    time ?? [],
    statuses,
    asides,
    rests,
    bytes.filter((value) => !/^https?:/.test(String(value))),
  ].flat();
  return hashWithFiles(details.length > 0 ? hashText(`${hash} ${details.join(" ")}`) : hash, parts);
}
