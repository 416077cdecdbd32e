/** What a client's base URL may end in: OpenAI's and Anthropic's version, or Azure's prefix with or without one. */
export const PROVIDER_PREFIXES = ["/v1", "/openai/v1", "/openai"];

/** A path of a provider's API, as a client asked for it. */
export interface ProviderPath {
  prefix: string;
  /** Azure's name for a model, as the URL spells it. */
  deployment?: string;
  /** Such as `/chat/completions`. */
  route: string;
  /** With its `?`, or empty. */
  query: string;
}

const PATH = new RegExp(`^(${PROVIDER_PREFIXES.join("|")})(?:/deployments/([^/]+))?((?:/[^/]+)+)$`);

/** What Azure serves under a deployment. Anthropic has routes of its own there, such as `/v1/deployments/ID/run`. */
const DEPLOYED = /^\/(chat|completions|responses|messages|embeddings|audio|images)(\/|$)/;

/** Gives nothing for a path that is no provider's, or that some server could read as leading out of its base. */
export function readProviderPath(url: string, target: string): ProviderPath | undefined {
  const { pathname } = new URL(url);
  const [, prefix, deployment, route] = PATH.exec(pathname) ?? [];
  if (!prefix || !route || mayClimb(pathname)) return undefined;
  const query = target.includes("?") ? target.slice(target.indexOf("?")) : "";
  if (prefix === "/v1" && !DEPLOYED.test(route)) return { prefix, route: pathname.slice(prefix.length), query };
  return { prefix, deployment, route, query };
}

/**
 * `URL` has resolved plain dot segments. Other servers decode first, some of them twice, take a backslash for a slash,
 * or drop what follows a semicolon. An encoded slash alone is fine: some models have one in their names.
 */
function mayClimb(pathname: string): boolean {
  if (!/[%;]/.test(pathname)) return false;
  try {
    const decoded = decodeURIComponent(pathname);
    return /%|\p{Cc}/u.test(decoded) || /[/\\]\.\.\s*([/\\;?#]|$)/.test(decoded.normalize("NFKC"));
  } catch {
    return true;
  }
}
