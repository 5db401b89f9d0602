import { count } from "@/lib/gate/rule-words";
import { inUtc } from "@/lib/notifications/message";
import type { Recorded } from "@/lib/platform/recorded";
import type { Kind } from "./change-kinds";
import type { Versions } from "./stored-versions";

/** A drill's events are on its own page. An opening is the one event of a proposal that is listed. */
export type Listed = Omit<Recorded, `drill.${string}`> & {
  "content.opened": { proposalId: string; evidence?: number; field?: string };
};

/** What someone did, as the rest of a sentence that begins with their name. */
export interface Told {
  did: string;
  before?: object | null;
  after?: object | null;
}

export interface Lookup extends Versions {
  /** Of a person, a team, an agent, a key or a rule. */
  name: (id: string | null | undefined) => string;
}

type Words = {
  [Type in keyof Listed]: [Kind, (data: Listed[Type], look: Lookup) => string | Told];
};

const also = (happened: boolean | undefined, what: string): string =>
  happened ? `, and ${what}` : "";
const channel = ({ kind, host }: Listed["channel.enabled"]): string =>
  `the ${kind} channel at ${host}`;
const connector = ({ type, environment }: Listed["connector.tried"]): string =>
  `the connector for ${type} in ${environment}`;
const subject = (about: string): string =>
  about === "proposal" ? "one proposal" : `the proposals about one ${about}`;
const saved = (what: string, version: number): string =>
  version === 1 ? `added ${what}` : `changed ${what} (version ${version})`;
const ability = (scope: string): string => (scope === "both" ? "propose and execute" : scope);

/** The event's own `before` and `after`, under this sentence. */
const changed = ({ before, after }: Omit<Told, "did">, did: string): Told => ({
  did,
  before,
  after,
});

function periods(days: object | null): object | null {
  const inWords = (period: unknown): string =>
    typeof period === "number" ? count(period, "day") : "until erased";
  return days && Object.fromEntries(Object.entries(days).map(([part, n]) => [part, inWords(n)]));
}

const words: Words = {
  "person.first_added": [
    "people",
    (d, { name }) => `created the first account, ${name(d.personId)}, with every role`,
  ],
  "person.added": ["people", (d, { name }) => changed(d, `added ${name(d.personId)}`)],
  "person.updated": [
    "people",
    (d, { name }) =>
      changed(
        d,
        `changed the account of ${name(d.personId)}${also(d.passwordSet, "set its password")}`,
      ),
  ],
  "person.disabled": ["people", (d, { name }) => changed(d, `disabled ${name(d.personId)}`)],
  "person.enabled": ["people", (d, { name }) => changed(d, `enabled ${name(d.personId)}`)],
  "person.renamed": ["people", () => "changed their name"],
  "person.link_created": [
    "people",
    (d, { name }) => `made a link that sets the password of ${name(d.personId)}`,
  ],
  "person.password_set": [
    "people",
    (d, { name }) => `used a link to set the password of ${name(d.personId)}`,
  ],
  "person.password_changed": ["people", () => "changed their password"],
  "person.groups_followed": [
    "people",
    (d, { name }) => changed(d, `gave ${name(d.personId)} what their groups at the provider give`),
  ],
  "person.email_followed": [
    "people",
    (d, { name }) =>
      d.taken
        ? `noted a new email for ${name(d.personId)}, which another account has`
        : `moved ${name(d.personId)} to their new email at the provider`,
  ],
  "person.identity_linked": [
    "people",
    (d, { name }) => `linked ${name(d.personId)} to an identity at ${d.issuer}`,
  ],
  "person.identity_unlinked": [
    "people",
    (d, { name }) => `unlinked ${name(d.personId)} from single sign-on`,
  ],
  "person.passkey_renamed": ["people", () => "renamed a passkey"],
  "passkey.added": ["people", () => "added a passkey"],
  "passkey.removed": [
    "people",
    (d, { name }) =>
      d.lost ? `removed a lost passkey of ${name(d.personId)}` : "removed a passkey",
  ],

  "person.signed_in": [
    "sign-ins",
    (d) => `signed in ${d.issuer ? `through ${d.issuer}` : "with a password"}`,
  ],
  "person.signed_out": ["sign-ins", () => "signed out"],
  "person.sessions_ended": ["sign-ins", (d) => `ended ${count(d.count, "other session")}`],

  "sign_on.saved": [
    "sign-on",
    (d) =>
      changed(
        d,
        `${d.before ? "changed" : "set up"} single sign-on${also(d.secretSet, "entered its client secret")}`,
      ),
  ],
  "sign_on.removed": ["sign-on", (d) => changed(d, "removed single sign-on")],
  "passwords.switched_off": [
    "sign-on",
    (d) => `switched passwords off, which ended ${count(d.sessionsEnded, "session")}`,
  ],
  "passwords.switched_on": ["sign-on", () => "switched passwords on"],

  "agent.added": [
    "agents",
    (d, { name }) => ({
      did: `added the agent ${name(d.agentId)}`,
      after: {
        owner: d.ownerPersonId ?? d.ownerTeamId,
        key: `${name(d.keyId)}, to ${ability(d.scope)}`,
      },
    }),
  ],
  "agent.paused": [
    "agents",
    (d, { name }) => `paused ${name(d.agentId)}${d.withAll ? ", with all the others" : ""}`,
  ],
  "agent.resumed": [
    "agents",
    (d, { name }) => `resumed ${name(d.agentId)}${d.withAll ? ", with all the others" : ""}`,
  ],
  "agent.owner_set": [
    "agents",
    (d, { name }) => ({
      did: `handed over ${name(d.agentId)}`,
      before: { owner: d.before },
      after: { owner: d.after },
    }),
  ],
  "agent.key_added": [
    "agents",
    (d, { name }) => `gave ${name(d.agentId)} the key ${name(d.keyId)}, to ${ability(d.scope)}`,
  ],
  "agent.key_replaced": [
    "agents",
    (d, { name }) => ({
      did: `replaced a key of ${name(d.agentId)}, with ${d.overlapSeconds ? `an overlap of ${count(Math.ceil(d.overlapSeconds / 60), "minute")}` : "no overlap"}`,
      before: { key: d.replaced },
      after: { key: d.keyId },
    }),
  ],
  "agent.key_revoked": [
    "agents",
    (d, { name }) => `revoked the key ${name(d.keyId)} of ${name(d.agentId)}`,
  ],
  "preset.offered": ["agents", (d) => `offered the preset ${d.name}`],
  "preset.accepted": [
    "agents",
    (d, { name }) => `accepted the preset ${d.name} from ${name(d.agentId)}`,
  ],
  "preset.dismissed": [
    "agents",
    (d, { name }) => `dismissed the preset ${d.name} from ${name(d.agentId)}`,
  ],

  "action_type.saved": [
    "action-types",
    ({ type, version }, { actionType }) => ({
      did: saved(`the action type ${type}`, version),
      before: actionType(type, version - 1),
      after: actionType(type, version),
    }),
  ],
  "rule.saved": [
    "rules",
    ({ ruleId, version }, { name, rule }) => ({
      did: saved(`the rule ${name(ruleId)}`, version),
      before: rule(ruleId, version - 1),
      after: rule(ruleId, version),
    }),
  ],
  "rule.reviewed": [
    "rules",
    (d, { name }) => `reviewed the rule ${name(d.ruleId)} (version ${d.version})`,
  ],
  "rule.earned": [
    "rules",
    (d, { name }) => `accepted the suggested rule ${name(d.ruleId)} (version ${d.version})`,
  ],
  "thresholds.set": [
    "rules",
    (d, { name }) => ({
      did: `set what ${name(d.agentId)} must show to earn a rule for ${d.type} in ${d.environment}`,
      ...{ before: d.before, after: d.after },
    }),
  ],
  "rollback.tested": [
    "rules",
    (d, { name }) =>
      `recorded a tested rollback of ${d.type} in ${d.environment} for ${name(d.agentId)}`,
  ],
  "route.saved": [
    "routes",
    ({ name, version }, { route }) => ({
      did: saved(`the route ${name}`, version),
      before: route(name, version - 1),
      after: route(name, version),
    }),
  ],
  "connector.saved": [
    "connectors",
    (d, look) => ({
      did: `${d.before ? "changed" : "added"} ${connector(d)}${also(d.credentialSet, "entered its credential")}`,
      before: look.connector(d.before),
      after: look.connector(d.after),
    }),
  ],
  "connector.removed": [
    "connectors",
    (d, look) => ({ did: `removed ${connector(d)}`, before: look.connector(d.before) }),
  ],
  "connector.tried": ["connectors", (d) => `tried out ${connector(d)}`],

  "channel.saved": [
    "channels",
    (d) =>
      changed(
        d,
        `${d.before ? "changed" : "added"} ${channel(d.after)}${also(d.credentialSet, "entered its credential")}`,
      ),
  ],
  "channel.enabled": ["channels", (d) => `turned on ${channel(d)}`],
  "channel.disabled": ["channels", (d) => `turned off ${channel(d)}`],
  "channel.removed": ["channels", (d) => `removed ${channel(d)}`],
  "channel.retried": ["channels", (d) => `tried ${channel(d)} again`],
  "channel.secret_rotated": ["channels", (d) => `rotated the signing secret of ${channel(d)}`],
  "person.channels_chosen": ["channels", (d) => changed(d, "chose how they are told")],

  "retention.set": [
    "retention",
    (d) => ({
      did: `${d.after ? "set" : "removed"} ${d.type === "*" ? "the default retention" : `the retention of ${d.type}`}`,
      before: periods(d.before),
      after: periods(d.after),
    }),
  ],
  "erasure.requested": [
    "retention",
    (d) =>
      `asked to erase the content of ${subject(d.about)}: ${d.erased} erased, ${d.open} skipped as open, ${d.held} on hold`,
  ],
  "hold.placed": [
    "retention",
    (d) => `placed the hold …${d.holdId.slice(-6)} on ${subject(d.about)}`,
  ],
  "hold.released": [
    "retention",
    (d) => `released the hold …${d.holdId.slice(-6)} on ${subject(d.about)}`,
  ],

  "history.exported": [
    "exports",
    (d) => ({
      did: `exported history as ${d.format === "csv" ? "CSV" : "JSON Lines"}`,
      after: {
        ...d.filter,
        ...Object.fromEntries((d.typed ?? []).map((key) => [key, "(not recorded)"])),
      },
    }),
  ],
  "log.exported": [
    "exports",
    (d) => `exported the log, ${d.withContent ? "with" : "without"} content`,
  ],
  "receipt.exported": ["exports", () => "downloaded a proposal’s receipt"],
  "access.exported": ["exports", () => "downloaded the access review"],
  "rung.opened": [
    "openings",
    (d, { name }) => `opened the evidence on ${name(d.agentId)} for ${d.type} in ${d.environment}`,
  ],
  "content.opened": [
    "openings",
    (d) =>
      `opened ${d.field !== undefined ? "a secret field" : d.evidence !== undefined ? "restricted evidence" : "the content"} of a proposal`,
  ],

  "installation.restored": [
    "installation",
    (d) =>
      `restored a backup, which lost all from ${inUtc(new Date(d.from))} to ${inUtc(new Date(d.to))}`,
  ],
  "restore.acknowledged": [
    "installation",
    (d) => `acknowledged the restore${also(d.keepPaused, "kept every agent paused")}`,
  ],
  "log_key.replaced": [
    "installation",
    (d) => ({
      did: "replaced the log’s key",
      before: { publicKey: d.former },
      after: { publicKey: d.publicKey },
    }),
  ],
  "signing_key.added": [
    "installation",
    (d) => `added the signing key ${d.id}, which signs from ${inUtc(new Date(d.signsFrom))}`,
  ],
  "signing_key.withdrawn": ["installation", (d) => `withdrew the signing key ${d.id}`],
};

export function typesOf(isWanted: (kind: Kind) => boolean): string[] {
  return Object.entries(words).flatMap(([type, [kind]]) => (isWanted(kind) ? type : []));
}

export type ListedEvent<Type extends keyof Listed = keyof Listed> = {
  [One in Type]: { type: One; data: Listed[One] };
}[Type];

export function tell<Type extends keyof Listed>(
  { type, data }: ListedEvent<Type>,
  look: Lookup,
): Told {
  const told = words[type][1](data, look);
  return typeof told === "string" ? { did: told } : told;
}
