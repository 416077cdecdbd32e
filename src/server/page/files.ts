import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Hono } from "hono";
import { Refusal } from "../http/refusal.js";

/** The same folder from the source and from the bundle. */
const BUILT = join(createRequire(import.meta.url).resolve("summarizer-node/package.json"), "../dist/web");

const FILES = [
  ["/", "index.html", "text/html"],
  ["/page.js", "page.js", "text/javascript"],
  ["/style.css", "style.css", "text/css"],
  ["/icon.svg", "icon.svg", "image/svg+xml"],
] as const;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

/** The page itself. It holds no data, and must load before it can ask for the access token. */
export function pageFiles(): Hono {
  const app = new Hono();
  for (const [path, name, type] of FILES) {
    app.get(path, async () => {
      const text = await readFile(join(BUILT, name), "utf8").catch(() => {
        throw new Refusal(500, "page_not_built", "The page has not been built. Run `npm run build`.");
      });
      return new Response(text, { headers: { ...HEADERS, "content-type": `${type}; charset=utf-8` } });
    });
  }
  return app;
}
