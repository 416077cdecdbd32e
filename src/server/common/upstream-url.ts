import type { OutgoingHttpHeaders } from "node:http";
import { SummarizerError } from "../../core/base/errors.js";
import type { ProviderPath } from "../http/provider-path.js";
import { Refusal } from "../http/refusal.js";

const API_VERSION = "api-version";

/** Where the API is under `/v1` unless shown otherwise: a bare origin, Azure's `/openai`, a base for Anthropic's client. */
const BEFORE_VERSION = /(^|\/openai|\/anthropic)$/;

/** Never any route that a client names: without its `/v1`, that could be the upstream's `/admin`. */
const TRIED_BOTH_WAYS = ["/chat/completions", "/responses", "/models"];

/** What to ask the upstream for, and at times another path to try after a 404. */
type Paths = [first: string, other?: string];

/** The operator's `--upstream`, and where each path of a client leads under it. */
export function readUpstreamUrl(text: string) {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password || [...url.searchParams.keys()].some((name) => name !== API_VERSION)) {
    const message = `--upstream must be a base URL such as https://api.openai.com/v1, with no password, and no query but ${API_VERSION}.`;
    throw new SummarizerError("invalid_setting", message);
  }
  const { search } = url;
  const given = url.pathname.replace(/\/+$/, "");
  const path = given.replace(/\/chat\/completions$/, "");
  const ownDeployment = /\/deployments\/([^/]+)$/.exec(path)?.[1];
  // The version may be anywhere, as in Gemini's /v1beta/openai.
  const isComplete = path !== given || ownDeployment !== undefined || /\/v\d/.test(path);
  const versioned = `${path}/v1`;
  /** Where `/v1` leads for OpenAI's clients. */
  const usual = !isComplete && BEFORE_VERSION.test(path) ? versioned : path;

  function basesFor({ prefix, deployment, route }: ProviderPath, headers: OutgoingHttpHeaders): Paths {
    if (deployment && ownDeployment && deployment !== ownDeployment) {
      const message = "--upstream names another deployment. To reach them all, set it to the resource's own URL.";
      throw new Refusal(404, "not_found", message);
    }
    if (isComplete) return [path];
    const azureRoot = path.replace(/\/openai$/, "");
    if (deployment) return [`${azureRoot}/openai/deployments/${deployment}`];
    if (prefix !== "/v1") return [azureRoot + prefix];

    // Anthropic's client adds `/v1` to its base URL. OpenAI's adds nothing, as to Databricks' `/serving-endpoints`.
    if (route.startsWith("/messages") || headers["anthropic-version"]) return [versioned];
    if (!TRIED_BOTH_WAYS.includes(route)) return [usual];
    // Even a bare origin may be whole, as Perplexity's is.
    return usual === path ? [path, versioned] : [versioned, path];
  }

  function pathsFor(asked: ProviderPath, headers: OutgoingHttpHeaders): Paths {
    const { route, query } = asked;
    const lacksVersion = search && !new URLSearchParams(query).has(API_VERSION);
    const rest = route + (lacksVersion ? search + query.replace("?", "&") : query);
    const [first, other] = basesFor(asked, headers);
    return other === undefined ? [first + rest] : [first + rest, other + rest];
  }
  return { url, base: url.origin + usual, pathsFor };
}
