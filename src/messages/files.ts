// What tells one attached or returned file from another, as far as a summary can tell.
import type { Part } from "./formats/format.js";
import { hashText } from "./hash.js";

/** The parameters that change when a URL of S3 or Google Cloud Storage, or one of Azure Storage, is signed again. */
const V4_SIGNATURE = /(?<=[?&])x-(amz|goog)-[\w-]+=[^&]*/gi;
const AZURE_SIGNATURE = /(?<=[?&])(sig|st|se|skt|ske)=[^&]*/g;

/** A URL without the signature that its owner renews. The rest of a query may name the file, so it counts. */
export function unsigned(address: string): string {
  const isAzures = /[?&]sv=/.test(address) && /[?&]sig=/.test(address);
  return address.replace(isAzures ? AZURE_SIGNATURE : V4_SIGNATURE, "");
}

/** Adds the addresses and texts of these parts' files to a running hash, which stays empty while there are none. */
export function addFiles(hash: string, parts: readonly Part[]): string {
  const files = parts.flatMap((part) => {
    const address = part.type === "media" && part.address ? unsigned(part.address) : "";
    const contents = ("contents" in part && part.contents) || "";
    return address || contents ? [[address, contents]] : [];
  });
  return files.length > 0 ? hashText(hash + JSON.stringify(files)) : hash;
}
