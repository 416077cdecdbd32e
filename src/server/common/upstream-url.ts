import { SummarizerError } from "../../base/errors.js";
import type { ProviderPath } from "../http/provider-path.js";
import { Refusal } from "../http/refusal.js";

const API_VERSION = "api-version";

/** The operator's `--upstream`, and where each path of a client leads under it. */
export class UpstreamUrl {
  readonly url: URL;
  /** Where `/v1` leads. */
  readonly path: string;
  /** Azure's, for requests that name none. */
  readonly defaultQuery: Record<string, string>;
  /** Where `/openai` leads, if the URL leaves the version and the deployment open. */
  readonly #azurePath: string | undefined;
  readonly #deployment: string | undefined;

  constructor(text: string) {
    const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
    if (!url || url.username || url.password || [...url.searchParams.keys()].some((name) => name !== API_VERSION)) {
      const message = `--upstream must be a base URL such as https://api.openai.com/v1, with no password, and no query but ${API_VERSION}.`;
      throw new SummarizerError("invalid_setting", message);
    }
    const path = url.pathname.replace(/\/+$/, "");
    this.url = url;
    this.defaultQuery = Object.fromEntries(url.searchParams);
    this.#deployment = /\/deployments\/([^/]+)$/.exec(path)?.[1];
    // The version may be anywhere, as in Gemini's /v1beta/openai.
    const isComplete = this.#deployment !== undefined || /\/v\d/.test(path);
    this.path = isComplete ? path : `${path}/v1`;
    this.#azurePath = isComplete ? undefined : `${path.replace(/\/openai$/, "")}/openai`;
  }

  /** The path and query to ask the upstream for. */
  resolve(asked: ProviderPath): string {
    const { route, query } = asked;
    const lacksVersion = this.url.search && !new URLSearchParams(query).has(API_VERSION);
    return this.#baseFor(asked) + route + (lacksVersion ? this.url.search + query.replace("?", "&") : query);
  }

  #baseFor({ prefix, deployment }: ProviderPath): string {
    if (deployment && this.#deployment && deployment !== this.#deployment) {
      const message = "--upstream names another deployment. To reach them all, set it to the resource's own URL.";
      throw new Refusal(404, "not_found", message);
    }
    if (!this.#azurePath) return this.path;
    if (deployment) return `${this.#azurePath}/deployments/${deployment}`;
    return prefix === "/v1" ? this.path : this.#azurePath + prefix.slice("/openai".length);
  }
}
