import { domainToASCII, domainToUnicode } from "node:url";
import unhomoglyph from "unhomoglyph";

export interface LookAlike {
  domain: string;
  /** How the name is really spelled, when it has letters outside ASCII. */
  ascii?: string;
  resembles?: string;
}

export interface LookAlikes {
  found: LookAlike[];
  /** There were too many domains to check them all. */
  incomplete: boolean;
}

const wellKnown = [
  ...["example.com", "gmail.com", "google.com", "outlook.com", "hotmail.com", "microsoft.com"],
  ...["icloud.com", "apple.com", "yahoo.com", "proton.me", "amazon.com", "paypal.com"],
  ...["stripe.com", "github.com", "gitlab.com", "slack.com", "dropbox.com", "linkedin.com"],
];
const mostDomains = 12_000;
/** After an @ or a //, or as a whole value. */
const domainPattern = /(?:@|\/\/|^)([\p{L}\p{N}\p{M}-]{1,63}(?:\.[\p{L}\p{N}\p{M}-]{1,63}){1,8})/gu;

function* domainsIn(value: unknown): Generator<string> {
  if (typeof value === "string") {
    for (const [, domain = ""] of value.matchAll(domainPattern)) yield domain;
  } else if (typeof value === "object" && value !== null) {
    for (const inner of Object.values(value)) yield* domainsIn(inner);
  }
}

function distinctDomains(value: unknown): string[] {
  const found = new Set<string>();
  for (const domain of domainsIn(value)) if (found.add(domain).size >= mostDomains) break;
  return [...found];
}

/** Unicode's skeleton (rn for m, Cyrillic а for a), with accents dropped and i, l and 1 as one. */
function shapeOf(domain: string): string {
  const bare = domain.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return unhomoglyph(bare).toLowerCase().replaceAll("i", "l").replaceAll("vv", "w");
}

const mixesScripts = (label: string): boolean =>
  /\p{sc=Latin}/u.test(label) && /[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}]/u.test(label);

/** The domains in `value` that pass for one in `familiar`, for a well-known one, or mix alphabets. */
export function lookAlikesIn(value: unknown, familiar: unknown): LookAlikes {
  const readable = (domain: string): string => domainToUnicode(domain) || domain.toLowerCase();
  const known = new Map(
    [...distinctDomains(familiar).map(readable), ...wellKnown].map((domain) => [
      shapeOf(domain),
      domain,
    ]),
  );
  const domains = distinctDomains(value);
  const found = domains.flatMap((domain) => {
    const name = readable(domain);
    const endings = name.split(".").map((_, index, labels) => labels.slice(index).join("."));
    const resembles = endings
      .map((ending) => known.get(shapeOf(ending)))
      .find((one) => one && !endings.includes(one));
    if (!resembles && !name.split(".").some(mixesScripts)) return [];
    const ascii = domainToASCII(domain);
    return [
      { domain, resembles, ascii: ascii && ascii !== domain.toLowerCase() ? ascii : undefined },
    ];
  });
  return { found, incomplete: domains.length === mostDomains };
}
