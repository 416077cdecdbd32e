// What tells one attached or returned file from another, as far as a summary can tell.
import type { Part } from "./formats/format.js";
import { hashText } from "./hash.js";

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
