import type { OutgoingHttpHeaders } from "node:http";
import { SummarizerError } from "../../core/base/errors.js";
import type { ProviderPath } from "../http/provider-path.js";
import { Refusal } from "../http/refusal.js";

const API_VERSION = "api-version";

/** Where the API is under `/v1` unless shown otherwise: a bare origin, Azure's `/openai`, a base for Anthropic's client. */
const BEFORE_VERSION = /(^|\/openai|\/anthropic)$/;

/** Never any route that a client names: without its `/v1`, that could be the upstream's `/admin`. */
const TRIED_BOTH_WAYS = ["/chat/completions", "/responses", "/models"];

/** The operator's `--upstream`, and where each path of a client leads under it. */
export class UpstreamUrl {
  readonly url: URL;
  /** Where `/v1` leads for OpenAI's clients. */
  readonly path: string;
  /** Azure's, for requests that name none. */
  readonly defaultQuery: Record<string, string>;
  /** The path as given, if it leaves the version and the deployment open. */
  readonly #openPath: string | undefined;
  readonly #deployment: string | undefined;

  constructor(text: string) {
    const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
    if (!url || url.username || url.password || [...url.searchParams.keys()].some((name) => name !== API_VERSION)) {
      const message = `--upstream must be a base URL such as https://api.openai.com/v1, with no password, and no query but ${API_VERSION}.`;
      throw new SummarizerError("invalid_setting", message);
    }
    const given = url.pathname.replace(/\/+$/, "");
    const path = given.replace(/\/chat\/completions$/, "");
    this.url = url;
    this.defaultQuery = Object.fromEntries(url.searchParams);
    this.#deployment = /\/deployments\/([^/]+)$/.exec(path)?.[1];
    // The version may be anywhere, as in Gemini's /v1beta/openai.
    const isComplete = path !== given || this.#deployment !== undefined || /\/v\d/.test(path);
    this.path = !isComplete && BEFORE_VERSION.test(path) ? `${path}/v1` : path;
    this.#openPath = isComplete ? undefined : path;
  }

  /** The path and query to ask the upstream for, and at times another to try after a 404. */
  resolve(asked: ProviderPath, headers: OutgoingHttpHeaders): [first: string, other?: string] {
    const { route, query } = asked;
    const lacksVersion = this.url.search && !new URLSearchParams(query).has(API_VERSION);
    const rest = route + (lacksVersion ? this.url.search + query.replace("?", "&") : query);
    const [first, other] = this.#basesFor(asked, headers);
    return other === undefined ? [first + rest] : [first + rest, other + rest];
  }

  #basesFor(
    { prefix, deployment, route }: ProviderPath,
    headers: OutgoingHttpHeaders,
  ): [first: string, other?: string] {
    if (deployment && this.#deployment && deployment !== this.#deployment) {
      const message = "--upstream names another deployment. To reach them all, set it to the resource's own URL.";
      throw new Refusal(404, "not_found", message);
    }
    const open = this.#openPath;
    if (open === undefined) return [this.path];
    const azureRoot = open.replace(/\/openai$/, "");
    if (deployment) return [`${azureRoot}/openai/deployments/${deployment}`];
    if (prefix !== "/v1") return [azureRoot + prefix];

    // Anthropic's client adds `/v1` to its base URL. OpenAI's adds nothing, as to Databricks' `/serving-endpoints`.
    const versioned = `${open}/v1`;
    if (route.startsWith("/messages") || headers["anthropic-version"]) return [versioned];
    if (!TRIED_BOTH_WAYS.includes(route)) return [this.path];
    // Even a bare origin may be whole, as Perplexity's is.
    return this.path === open ? [open, versioned] : [versioned, open];
  }
}
