import type { Definition } from "@/lib/gate/action-type";
import type { Content, Evidence } from "@/lib/gate/content";
import { withoutEchoes } from "@/lib/gate/echoes";
import { erasedSentence } from "@/lib/gate/erased";
import { evidenceFingerprint } from "@/lib/gate/evidence";
import { executedScope, offeredScope, scopesOf } from "@/lib/gate/offer";
import type { Proposal } from "@/lib/gate/proposal";
import { scopeOf, type Scope } from "@/lib/gate/scope";
import { withoutSecrets, withSecretsOf } from "@/lib/gate/secrets";
import { sentenceOf } from "@/lib/gate/sentence";
import { actionTypeOf, definitionOf, latestVersions } from "@/lib/action-types/versions";
import { runtime } from "@/lib/platform/runtime";
import { rulesBehind, type RulesBehind } from "@/lib/proposals/rows";

/** A larger body is read when its turn comes, so that a batch is never large. */
const smallBytes = 4096;

/** Run state is not among them. */
const given = [
  "request",
  "sentence",
  "offer",
  "executed",
  "claims",
  "outcome",
  "decision",
] as const;

type Shared = Pick<
  Proposal,
  | ("id" | "type" | "environment" | "status" | "mode" | "digest" | "incident" | "recovery")
  | ("createdAt" | "redeemedAt" | "endedAt" | "revisesId")
>;

interface Decided {
  kind: string;
  by: string;
  email: string;
  at: string;
  reasons: string[];
}

interface Stored extends Shared, Pick<Proposal, "typeId" | "ruleId" | "ruleVersion"> {
  agent: string;
  contents: { name: string; hash: string; salt: string; body: string | null }[] | null;
  decisions: (Decided & { contentHash: string })[] | null;
}

/** What comes from content. An erased proposal has only the sentence that says so. */
interface Told
  extends
    Partial<Pick<Scope, "target" | "onBehalfOf" | "notBefore" | "params" | "facts">>,
    Partial<Pick<Content, "outcome">> {
  sentence: string;
  erased: boolean;
  narrowedParams?: Scope["params"];
  /** Where a label or a recheck field let it differ from the grant. */
  executed?: Pick<Scope, "params" | "facts">;
  claims?: { note?: string; uncertainty?: string; evidence?: (Evidence & { hash?: string })[] };
}

/** One line of an export. Like a packet, it holds nothing secret or restricted. */
export interface ExportedProposal extends Shared, Told, RulesBehind {
  agent: string;
  typeVersion: number;
  decisions: (Decided & { note?: string })[];
}

const query = `
  SELECT p.id, p."createdAt", a.name AS agent, p.type, p.environment, p.status, p.mode,
    p."redeemedAt", p."endedAt", p.incident, p.recovery, p.digest, p."revisesId",
    p."typeId", p."ruleId", p."ruleVersion",
    (SELECT json_agg(json_build_object('name', name, 'hash', hash, 'salt', salt,
        'body', CASE WHEN octet_length(body) <= ${smallBytes} THEN body END) ORDER BY version)
      FROM contents WHERE "proposalId" = p.id AND name = ANY ($2)) AS contents,
    (SELECT json_agg(json_build_object('kind', kind, 'by', name, 'email', email, 'at', at,
        'reasons', reasons, 'contentHash', "contentHash") ORDER BY version)
      FROM decisions JOIN people ON people.id = "personId" WHERE "proposalId" = p.id) AS decisions
  FROM proposals p JOIN agents a ON a.id = p."agentId"
  WHERE p.id = ANY ($1::uuid[]) ORDER BY p."createdAt" DESC, p.id DESC`;

type Part = Record<"name" | "hash" | "salt", string> & { value: unknown };

async function partsOf({ id, contents }: Stored): Promise<Part[]> {
  const parts = [];
  for (const { body, ...part } of contents ?? []) {
    const where = { proposalId: id, hash: part.hash };
    const whole = body ?? (await runtime().db.content.findFirst({ where }))?.body;
    if (whole !== undefined) parts.push({ ...part, value: JSON.parse(whole) as unknown });
  }
  return parts;
}

/** `since` is today's version of the type, if that is a later one. Its secrets count too. */
function told(parts: Part[], described: Definition, since?: Definition): Told {
  const stored: Partial<Content> = Object.fromEntries(
    parts.map(({ name, value }) => [name, value]),
  );
  const { request, sentence, offer, executed, claims, outcome } = stored;
  if (!request || sentence === undefined)
    return { sentence: erasedSentence(described), erased: true };
  const s = { content: { request, offer, executed } };
  const type = since ? withSecretsOf(described, [since]) : described;
  const { target, onBehalfOf, notBefore, params, facts } = withoutSecrets(type, scopeOf(request));
  const ran = executed && withoutSecrets(type, executedScope(s));
  const salt = parts.findLast(({ name }) => name === "claims")?.salt ?? "";
  const evidence = claims?.evidence?.map((item) =>
    item.restricted
      ? { title: item.title, restricted: true, hash: evidenceFingerprint(item, salt) }
      : item,
  );
  return {
    sentence: since ? sentenceOf(type, offeredScope(s)) : sentence,
    ...{ erased: false, target, onBehalfOf, notBefore, params, facts },
    narrowedParams: offer && withoutSecrets(type, offeredScope(s)).params,
    executed: ran && { params: ran.params, facts: ran.facts },
    claims: claims && { ...claims, evidence },
    outcome: outcome && withoutEchoes(type, scopesOf(s), outcome),
  };
}

/** These proposals, newest first. The caller has checked access. */
export async function* exportedProposals(ids: string[]): AsyncGenerator<ExportedProposal> {
  const { rows } = await runtime().pool.query<Stored>(query, [ids, given]);
  const types = [...new Set(rows.map(({ type }) => type))];
  const [rules, latest] = await Promise.all([rulesBehind(rows), latestVersions(types)]);
  for (const row of rows) {
    const { contents: _, decisions, typeId, ruleId, ruleVersion, ...shared } = row;
    const [described, parts, today] = [
      await actionTypeOf(row),
      await partsOf(row),
      latest.get(row.type),
    ];
    const noteIn = (hash: string): string | undefined =>
      (parts.find((part) => part.hash === hash)?.value as Content["decision"] | undefined)?.note;
    yield {
      ...shared,
      typeVersion: described.version,
      ...told(parts, described, today && today.id !== typeId ? definitionOf(today) : undefined),
      ...rules.get(row.id),
      decisions: (decisions ?? []).map(({ contentHash, ...one }) => ({
        ...one,
        at: new Date(one.at).toISOString(),
        note: noteIn(contentHash),
      })),
    };
  }
}
