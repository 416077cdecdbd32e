// Some servers, Ollama among them, drop the start of a long request with no error. Only the usage that they report shows it.

/** No vocabulary is so much denser than ours. Below the least, a figure is a placeholder, or counts only what a cache lacked. */
const TRUNCATED_SHARE = 0.6;
const LEAST_REPORTED = 900;
const LEAST_MISSING = 500;
/** Ollama cuts to its window, or to half of it and a few tokens. Its windows are powers of two. */
const LEAST_WINDOW = 2048;
const WINDOW_MARGIN = 2;
const LIMIT_MARGIN = 8;

/** `limit` is what the server reported for an earlier request that it truncated. */
export function wasTruncated(read: number, sent: number, limit: number | undefined): boolean {
  if (limit && Math.abs(read - limit) <= LIMIT_MARGIN) return true;
  const window = 2 ** Math.round(Math.log2(read));
  if (window >= LEAST_WINDOW && Math.abs(read - window) <= WINDOW_MARGIN && Math.abs(read - sent) > LIMIT_MARGIN)
    return true;
  return read >= LEAST_REPORTED && read < sent * TRUNCATED_SHARE && sent - read > LEAST_MISSING;
}
