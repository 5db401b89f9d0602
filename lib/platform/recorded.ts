type OfPerson = Record<"personId", string>;
type OfAgent = Record<"agentId", string>;
type OfKey = OfAgent & Record<"keyId", string>;
type OfPreset = OfAgent & Record<"name", string>;
type OfChannel = Record<"kind" | "host", string>;
type OfConnector = Record<"type" | "environment", string>;
type OfRung = OfAgent & OfConnector;
type OfHold = Record<"holdId" | "about", string>;
type Changed<State = object> = Record<"before" | "after", State | null>;

/**
 * Each event that is not about a proposal, with as much of its data as its words need
 * (lib/oversight/change-words.ts). Events are never erased, so they hold only ids and codes.
 */
export interface Recorded {
  "person.first_added": OfPerson;
  "person.added": OfPerson & Changed;
  "person.updated": OfPerson & Changed & { passwordSet: boolean };
  "person.disabled": OfPerson & Changed;
  "person.enabled": OfPerson & Changed;
  "person.renamed": OfPerson;
  "person.link_created": OfPerson;
  "person.password_set": OfPerson;
  "person.password_changed": OfPerson;
  "person.channels_chosen": OfPerson & Changed;
  "person.groups_followed": OfPerson & Changed;
  "person.email_followed": OfPerson & { taken: boolean };
  "person.identity_linked": OfPerson & { issuer: string };
  "person.identity_unlinked": OfPerson;
  "person.passkey_renamed": OfPerson;
  "passkey.added": OfPerson;
  "passkey.removed": OfPerson & { lost: boolean };
  "person.signed_in": OfPerson & { issuer?: string };
  "person.signed_out": OfPerson;
  "person.sessions_ended": OfPerson & { count: number };
  "sign_on.saved": Changed & { secretSet: boolean };
  "sign_on.removed": { before: object };
  "passwords.switched_off": { sessionsEnded: number };
  "passwords.switched_on": object;

  "agent.added": OfKey & { scope: string; ownerPersonId?: string; ownerTeamId?: string };
  "agent.paused": OfAgent & { withAll?: boolean };
  "agent.resumed": OfAgent & { withAll?: boolean };
  "agent.owner_set": OfAgent & Partial<Changed<string>>;
  "agent.key_added": OfKey & { scope: string };
  "agent.key_replaced": OfKey & { replaced: string[]; overlapSeconds: number };
  "agent.key_revoked": OfKey;
  "preset.offered": OfPreset;
  "preset.accepted": OfPreset;
  "preset.dismissed": OfPreset;

  "action_type.saved": { type: string; version: number };
  "rule.saved": { ruleId: string; version: number };
  "rule.reviewed": { ruleId: string; version: number };
  "rule.earned": { ruleId: string; version: number };
  "thresholds.set": OfRung & Changed;
  "rollback.tested": OfRung;
  "rung.opened": OfRung;
  "route.saved": { name: string; version: number };
  "connector.saved": OfConnector & Changed<string> & { credentialSet: boolean };
  "connector.removed": OfConnector & Changed<string>;
  "connector.tried": OfConnector;

  "channel.saved": { before: OfChannel | null; after: OfChannel; credentialSet: boolean };
  "channel.enabled": OfChannel;
  "channel.disabled": OfChannel;
  "channel.removed": OfChannel;
  "channel.retried": OfChannel;
  "channel.secret_rotated": OfChannel;

  "retention.set": Changed & { type: string };
  "erasure.requested": { about: string } & Record<"erased" | "open" | "held", number>;
  "hold.placed": OfHold;
  "hold.released": OfHold;

  "history.exported": { format: string; filter?: object; typed?: string[] };
  "log.exported": { withContent: boolean };
  "receipt.exported": { proposalId: string };
  "access.exported": object;

  "installation.restored": Record<"from" | "to", string>;
  "restore.acknowledged": { keepPaused: boolean };
  "log_key.replaced": Record<"former" | "publicKey", string>;
  "signing_key.added": Record<"id" | "signsFrom", string>;
  "signing_key.withdrawn": { id: string };

  "drill.started": { drill: true };
  "drill.ended": { drill: true };
}
