import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { ModelSource } from "./protocol.js";

const OWN_PACKAGES = ["openai", "anthropic", "google", "local"] as const;
/** Gateways put keys in a path or a query, so an address is told only if its path is plain words and a version. */
const PLAIN_PATH = /^(\/([a-z]{1,12}|v\d(alpha|beta)?))*\/?$/;

/** How a program gets the model that is at this address, or the server's own. */
export function sourceOf(model: LanguageModelV3 | string): ModelSource {
  if (typeof model === "string") return { provider: "compatible", baseURL: plain(model) };
  const provider = OWN_PACKAGES.find((name) => model.provider.split(".")[0] === name) ?? "compatible";
  // The AI SDK's models have no public field for their address.
  const { config } = Object(model);
  return { provider, baseURL: plain(config?.baseURL ?? config?.url?.({ path: "" })) };
}

function plain(address: unknown): string | undefined {
  const url = typeof address === "string" && URL.canParse(address) ? new URL(address) : undefined;
  return url && !url.search && PLAIN_PATH.test(url.pathname) ? url.origin + url.pathname : undefined;
}
