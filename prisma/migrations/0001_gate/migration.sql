CREATE SCHEMA IF NOT EXISTS "public";

CREATE TYPE "Role" AS ENUM ('reviewer', 'owner', 'auditor', 'admin');

CREATE TYPE "KeyScope" AS ENUM ('both', 'propose', 'execute');

CREATE TYPE "PresetStatus" AS ENUM ('offered', 'accepted', 'dismissed');

CREATE TYPE "Regression" AS ENUM ('profile', 'incident');

CREATE TYPE "Status" AS ENUM ('pending', 'approved', 'narrowed', 'dry_run_only', 'draft_only', 'executing', 'unknown', 'succeeded', 'failed', 'partial', 'denied', 'rejected', 'revision_requested', 'expired', 'withdrawn', 'revoked', 'stale');

CREATE TYPE "Mode" AS ENUM ('live', 'dry_run', 'draft');

CREATE TYPE "Severity" AS ENUM ('minor', 'major', 'severe');

CREATE TYPE "Recovery" AS ENUM ('recovered', 'partly_recovered', 'not_recovered', 'not_needed');

CREATE TYPE "SpotCheck" AS ENUM ('queued', 'fine', 'wrong');

CREATE TYPE "ChannelKind" AS ENUM ('email', 'slack', 'webhook');

CREATE TYPE "DeliveryStatus" AS ENUM ('pending', 'sent', 'skipped', 'failed');

CREATE TABLE "people" (
    "id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "otherEmails" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "roles" "Role"[],
    "muted" "ChannelKind"[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "disabledAt" TIMESTAMPTZ(3),
    "drill" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "people_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "teams" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "teams_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "memberships" (
    "personId" UUID NOT NULL,
    "teamId" UUID NOT NULL,

    CONSTRAINT "memberships_pkey" PRIMARY KEY ("personId","teamId")
);

CREATE TABLE "sessions" (
    "id" UUID NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "personId" UUID NOT NULL,
    "browser" TEXT NOT NULL,
    "issuer" TEXT,
    "provedAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "sign_on" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "issuer" TEXT NOT NULL,
    "clientId" TEXT NOT NULL,
    "sealedSecret" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "scopes" TEXT NOT NULL,
    "groupsClaim" TEXT NOT NULL,
    "mappings" JSONB NOT NULL,
    "passwordsOff" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "sign_on_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "identities" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "personId" UUID NOT NULL,

    CONSTRAINT "identities_pkey" PRIMARY KEY ("issuer","subject")
);

CREATE TABLE "passkeys" (
    "id" UUID NOT NULL,
    "personId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "credentialId" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,
    "counter" BIGINT NOT NULL,
    "transports" TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "usedAt" TIMESTAMPTZ(3),

    CONSTRAINT "passkeys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "links" (
    "tokenHash" TEXT NOT NULL,
    "personId" UUID,
    "issuerId" UUID,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "links_pkey" PRIMARY KEY ("tokenHash")
);

CREATE TABLE "throttles" (
    "key" VARCHAR(255) NOT NULL,
    "points" INTEGER NOT NULL DEFAULT 0,
    "expire" BIGINT,

    CONSTRAINT "throttles_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "agents" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "ownerPersonId" UUID,
    "ownerTeamId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "pausedAt" TIMESTAMPTZ(3),
    "pausedWithAll" BOOLEAN NOT NULL DEFAULT false,
    "drill" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "agent_keys" (
    "id" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "scope" "KeyScope" NOT NULL DEFAULT 'both',
    "formerOwners" UUID[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "agent_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "presets" (
    "agentId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "status" "PresetStatus" NOT NULL,

    CONSTRAINT "presets_pkey" PRIMARY KEY ("agentId","name")
);

CREATE TABLE "action_types" (
    "id" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" TEXT NOT NULL,
    "ownerId" UUID,
    "authorId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "action_types_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "rules" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "reviewedAt" TIMESTAMPTZ(3) NOT NULL,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "unknown" INTEGER NOT NULL DEFAULT 0,
    "incidents" INTEGER NOT NULL DEFAULT 0,
    "earnedAt" TIMESTAMPTZ(3),
    "regression" "Regression",
    "regressedBy" UUID,

    CONSTRAINT "rules_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "rule_versions" (
    "ruleId" UUID NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" TEXT NOT NULL,
    "ownerId" UUID,
    "vouched" BOOLEAN NOT NULL,
    "authorId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "rule_versions_pkey" PRIMARY KEY ("ruleId","version")
);

CREATE TABLE "route_versions" (
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" TEXT NOT NULL,
    "toId" UUID,
    "escalateToId" UUID,
    "authorId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "route_versions_pkey" PRIMARY KEY ("name","version")
);

CREATE TABLE "approved_values" (
    "key" TEXT NOT NULL,
    "amount" DECIMAL NOT NULL,
    "proposalId" UUID NOT NULL,

    CONSTRAINT "approved_values_pkey" PRIMARY KEY ("key","amount","proposalId")
);

CREATE TABLE "authority" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "version" INTEGER NOT NULL DEFAULT 1,

    CONSTRAINT "authority_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "restores" (
    "id" UUID NOT NULL,
    "backedUpAt" TIMESTAMPTZ(3) NOT NULL,
    "restoredAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),
    "acknowledgedAt" TIMESTAMPTZ(3),

    CONSTRAINT "restores_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "proposals" (
    "id" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "typeId" UUID,
    "connectorId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "revisesId" UUID,
    "afterId" UUID,
    "joinKey" TEXT NOT NULL,
    "generation" INTEGER NOT NULL,
    "actionKey" TEXT NOT NULL,
    "effectKey" TEXT NOT NULL,
    "targetKey" TEXT,
    "runKey" TEXT,
    "marks" TEXT[],
    "hasFacts" BOOLEAN NOT NULL,
    "turnsBefore" INTEGER NOT NULL,
    "inherits" TEXT[],
    "ruleId" UUID,
    "ruleVersion" INTEGER,
    "share" DECIMAL,
    "version" INTEGER NOT NULL,
    "status" "Status" NOT NULL,
    "narrowed" BOOLEAN NOT NULL,
    "mode" "Mode" NOT NULL,
    "digest" TEXT NOT NULL,
    "requirements" JSONB NOT NULL,
    "audience" UUID[],
    "awaiting" UUID[],
    "excused" UUID[],
    "stuck" BOOLEAN NOT NULL,
    "escalatesAt" TIMESTAMPTZ(3),
    "assignments" JSONB NOT NULL,
    "approvals" UUID[],
    "proofs" JSONB NOT NULL DEFAULT '{}',
    "grantSeconds" INTEGER,
    "deadline" TIMESTAMPTZ(3),
    "grantExpiresAt" TIMESTAMPTZ(3),
    "attemptKey" TEXT,
    "turn" INTEGER,
    "leaseSeconds" INTEGER,
    "redeemedAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),
    "blockMarks" TEXT[],
    "blockUntil" TIMESTAMPTZ(3),
    "heldKey" TEXT,
    "heldUntil" TIMESTAMPTZ(3),
    "incident" "Severity",
    "recovery" "Recovery",
    "spotCheck" "SpotCheck",

    CONSTRAINT "proposals_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "contents" (
    "proposalId" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "salt" TEXT NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "contents_pkey" PRIMARY KEY ("proposalId","hash")
);

CREATE TABLE "decisions" (
    "proposalId" UUID NOT NULL,
    "version" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "personId" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "reasons" TEXT[],
    "contentHash" TEXT NOT NULL,

    CONSTRAINT "decisions_pkey" PRIMARY KEY ("proposalId","version")
);

CREATE TABLE "events" (
    "id" BIGSERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "type" TEXT NOT NULL,
    "actorKind" TEXT NOT NULL,
    "actorId" UUID,
    "proposalId" UUID,
    "data" JSONB NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "channels" (
    "id" UUID NOT NULL,
    "kind" "ChannelKind" NOT NULL,
    "settings" JSONB NOT NULL,
    "credential" TEXT,
    "formerCredential" TEXT,
    "formerUntil" TIMESTAMPTZ(3),
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "busyUntil" TIMESTAMPTZ(3),
    "problem" TEXT,

    CONSTRAINT "channels_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "news" (
    "eventId" BIGINT NOT NULL,

    CONSTRAINT "news_pkey" PRIMARY KEY ("eventId")
);

CREATE TABLE "deliveries" (
    "id" UUID NOT NULL,
    "channelId" UUID NOT NULL,
    "recipient" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "proposalId" UUID,
    "data" JSONB NOT NULL,
    "originalId" UUID,
    "status" "DeliveryStatus" NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "sentAt" TIMESTAMPTZ(3),
    "problem" TEXT,
    "message" TEXT,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "connector_versions" (
    "id" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "credential" TEXT,
    "inForce" BOOLEAN NOT NULL DEFAULT true,
    "authorId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "connector_versions_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "dispatches" (
    "proposalId" UUID NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "tries" INTEGER NOT NULL DEFAULT 0,
    "problem" TEXT,

    CONSTRAINT "dispatches_pkey" PRIMARY KEY ("proposalId")
);

CREATE TABLE "signing_keys" (
    "id" TEXT NOT NULL,
    "publicKey" JSONB NOT NULL,
    "privateKey" TEXT NOT NULL,
    "signsFrom" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "signing_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "leaves" (
    "position" BIGINT NOT NULL,
    "eventId" BIGINT NOT NULL,
    "hashes" BYTEA NOT NULL,

    CONSTRAINT "leaves_pkey" PRIMARY KEY ("position")
);

CREATE TABLE "log_head" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "publicKey" TEXT NOT NULL,
    "privateKey" TEXT NOT NULL,
    "checkpoint" TEXT NOT NULL,
    "signedAt" TIMESTAMPTZ(3) NOT NULL,
    "settledId" BIGINT NOT NULL DEFAULT 0,
    "verifiedAt" TIMESTAMPTZ(3),
    "verified" BIGINT,
    "problem" TEXT,

    CONSTRAINT "log_head_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "summaries" (
    "id" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "audience" UUID[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),
    "terms" TEXT[],
    "figures" JSONB NOT NULL,
    "reviewed" BOOLEAN NOT NULL,
    "counts" TEXT[],

    CONSTRAINT "summaries_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "tallies" (
    "span" TEXT NOT NULL,
    "start" DATE NOT NULL,
    "agentId" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "audience" UUID[],
    "audienceKey" UUID NOT NULL,
    "term" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "tallies_pkey" PRIMARY KEY ("span","start","agentId","type","environment","audienceKey","term")
);

CREATE TABLE "summary_choices" (
    "reader" TEXT NOT NULL,
    "term" TEXT NOT NULL,

    CONSTRAINT "summary_choices_pkey" PRIMARY KEY ("reader","term")
);

CREATE TABLE "summarised" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "eventId" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "summarised_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "retentions" (
    "type" TEXT NOT NULL,
    "content" INTEGER,
    "evidence" INTEGER,
    "state" INTEGER NOT NULL,

    CONSTRAINT "retentions_pkey" PRIMARY KEY ("type")
);

CREATE TABLE "holds" (
    "id" UUID NOT NULL,
    "subject" JSONB NOT NULL,
    "reason" TEXT NOT NULL,
    "personId" UUID NOT NULL,
    "placedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "holds_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "rungs" (
    "agentId" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "environment" TEXT NOT NULL,
    "thresholds" JSONB NOT NULL DEFAULT '{}',
    "rollbackTestedAt" TIMESTAMPTZ(3),
    "rollbackTestedBy" UUID,
    "rollbackNote" TEXT,

    CONSTRAINT "rungs_pkey" PRIMARY KEY ("agentId","type","environment")
);

CREATE UNIQUE INDEX "people_email_key" ON "people"("email");

CREATE UNIQUE INDEX "teams_name_key" ON "teams"("name");

CREATE UNIQUE INDEX "sessions_tokenHash_key" ON "sessions"("tokenHash");

CREATE INDEX "sessions_personId_idx" ON "sessions"("personId");

CREATE UNIQUE INDEX "identities_personId_issuer_key" ON "identities"("personId", "issuer");

CREATE UNIQUE INDEX "passkeys_credentialId_key" ON "passkeys"("credentialId");

CREATE INDEX "passkeys_personId_idx" ON "passkeys"("personId");

CREATE UNIQUE INDEX "agents_name_key" ON "agents"("name");

CREATE UNIQUE INDEX "agent_keys_tokenHash_key" ON "agent_keys"("tokenHash");

CREATE INDEX "agent_keys_agentId_idx" ON "agent_keys"("agentId");

CREATE UNIQUE INDEX "action_types_type_version_key" ON "action_types"("type", "version");

CREATE UNIQUE INDEX "rules_name_key" ON "rules"("name");

CREATE INDEX "approved_values_proposalId_idx" ON "approved_values"("proposalId");

CREATE INDEX "proposals_connectorId_idx" ON "proposals"("connectorId") WHERE (("connectorId" IS NOT NULL) AND ("endedAt" IS NULL));

CREATE INDEX "proposals_effectKey_actionKey_idx" ON "proposals"("effectKey", "actionKey") WHERE ("endedAt" IS NULL);

CREATE INDEX "proposals_agentId_idx" ON "proposals"("agentId") WHERE ("endedAt" IS NULL);

CREATE INDEX "proposals_deadline_idx" ON "proposals"("deadline") WHERE (deadline IS NOT NULL);

CREATE INDEX "proposals_agentId_blockUntil_idx" ON "proposals"("agentId", "blockUntil") WHERE ("blockUntil" IS NOT NULL);

CREATE INDEX "proposals_targetKey_idx" ON "proposals"("targetKey") WHERE ("blockUntil" IS NOT NULL);

CREATE INDEX "proposals_revisesId_idx" ON "proposals"("revisesId") WHERE ("revisesId" IS NOT NULL);

CREATE INDEX "proposals_afterId_idx" ON "proposals"("afterId") WHERE ("afterId" IS NOT NULL);

CREATE INDEX "proposals_runKey_idx" ON "proposals"("runKey") WHERE ("runKey" IS NOT NULL);

CREATE INDEX "proposals_ruleId_redeemedAt_idx" ON "proposals"("ruleId", "redeemedAt") WHERE ("ruleId" IS NOT NULL);

CREATE INDEX "proposals_heldKey_heldUntil_idx" ON "proposals"("heldKey", "heldUntil") WHERE ("heldKey" IS NOT NULL);

CREATE INDEX "proposals_actionKey_endedAt_idx" ON "proposals"("actionKey", "endedAt") WHERE (turn IS NOT NULL AND "endedAt" IS NOT NULL);

CREATE INDEX "proposals_spot_checks_idx" ON "proposals"("ruleId", "redeemedAt") WHERE ("spotCheck" IS NOT NULL);

CREATE INDEX "proposals_escalatesAt_idx" ON "proposals"("escalatesAt") WHERE ("escalatesAt" IS NOT NULL);

CREATE INDEX "proposals_unknown_idx" ON "proposals"("effectKey", "turn") WHERE (status = 'unknown'::"Status");

CREATE UNIQUE INDEX "proposals_joinKey_generation_key" ON "proposals"("joinKey", "generation");

CREATE UNIQUE INDEX "proposals_effectKey_turn_key" ON "proposals"("effectKey", "turn") WHERE (turn IS NOT NULL);

CREATE INDEX "events_proposalId_idx" ON "events"("proposalId");

CREATE INDEX "events_drills" ON "events"("id") WHERE (type = ANY (ARRAY['drill.started'::text, 'drill.ended'::text]));

CREATE INDEX "events_changes" ON "events"("type", "at", "id") WHERE (("proposalId" IS NULL) OR (type = 'content.opened'::text));

CREATE INDEX "deliveries_channelId_dueAt_idx" ON "deliveries"("channelId", "dueAt") WHERE (status = 'pending'::"DeliveryStatus");

CREATE INDEX "deliveries_channelId_recipient_sentAt_idx" ON "deliveries"("channelId", "recipient", "sentAt");

CREATE INDEX "deliveries_channelId_id_idx" ON "deliveries"("channelId", "id");

CREATE INDEX "deliveries_failed_idx" ON "deliveries"("channelId", "id") WHERE (status = 'failed'::"DeliveryStatus");

CREATE INDEX "deliveries_proposalId_key_idx" ON "deliveries"("proposalId", "key");

CREATE INDEX "deliveries_originalId_idx" ON "deliveries"("originalId") WHERE ("originalId" IS NOT NULL);

CREATE INDEX "deliveries_message_idx" ON "deliveries"("message") WHERE (message IS NOT NULL);

CREATE UNIQUE INDEX "deliveries_channelId_recipient_key_key" ON "deliveries"("channelId", "recipient", "key");

CREATE UNIQUE INDEX "connector_versions_type_environment_key" ON "connector_versions"("type", "environment") WHERE ("inForce");

CREATE UNIQUE INDEX "leaves_eventId_key" ON "leaves"("eventId");

CREATE INDEX "summaries_agentId_type_environment_createdAt_idx" ON "summaries"("agentId", "type", "environment", "createdAt");

CREATE INDEX "summaries_reviewed_idx" ON "summaries"("agentId", "type", "environment", "createdAt") WHERE (reviewed);

CREATE INDEX "summaries_createdAt_id_idx" ON "summaries"("createdAt", "id");

CREATE INDEX "summaries_terms_idx" ON "summaries" USING GIN ("terms");

CREATE INDEX "summaries_type_environment_idx" ON "summaries"("type", "environment");

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_personId_fkey" FOREIGN KEY ("personId") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "teams"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "sessions" ADD CONSTRAINT "sessions_personId_fkey" FOREIGN KEY ("personId") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "identities" ADD CONSTRAINT "identities_personId_fkey" FOREIGN KEY ("personId") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "passkeys" ADD CONSTRAINT "passkeys_personId_fkey" FOREIGN KEY ("personId") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "links" ADD CONSTRAINT "links_personId_fkey" FOREIGN KEY ("personId") REFERENCES "people"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "agents" ADD CONSTRAINT "agents_ownerPersonId_fkey" FOREIGN KEY ("ownerPersonId") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "agents" ADD CONSTRAINT "agents_ownerTeamId_fkey" FOREIGN KEY ("ownerTeamId") REFERENCES "teams"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "agent_keys" ADD CONSTRAINT "agent_keys_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "presets" ADD CONSTRAINT "presets_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "rule_versions" ADD CONSTRAINT "rule_versions_ruleId_fkey" FOREIGN KEY ("ruleId") REFERENCES "rules"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "proposals" ADD CONSTRAINT "proposals_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "contents" ADD CONSTRAINT "contents_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "proposals"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "decisions" ADD CONSTRAINT "decisions_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "proposals"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "events" ADD CONSTRAINT "events_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "proposals"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "news" ADD CONSTRAINT "news_eventId_fkey" FOREIGN KEY ("eventId") REFERENCES "events"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "proposals"("id") ON DELETE SET NULL ON UPDATE CASCADE;

ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_originalId_fkey" FOREIGN KEY ("originalId") REFERENCES "deliveries"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "dispatches" ADD CONSTRAINT "dispatches_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "proposals"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- What the Prisma schema cannot say.

ALTER TABLE "agents" ADD CONSTRAINT "agents_one_owner"
  CHECK (num_nonnulls("ownerPersonId", "ownerTeamId") = 1);

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% are append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "decisions"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "events"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "action_types"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "rule_versions"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

INSERT INTO "authority" DEFAULT VALUES;
INSERT INTO "summarised" DEFAULT VALUES;

-- A search reads this index once for each week, and would read its pending list as often.
ALTER INDEX "summaries_terms_idx" SET (fastupdate = off);
INSERT INTO "retentions" ("type", "state") VALUES ('*', 7);

-- It fires before the statement, so changes of authority take one lock first and cannot deadlock.
CREATE FUNCTION raise_authority() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE "authority" SET "version" = "version" + 1;
  RETURN NULL;
END $$;

CREATE TRIGGER raises_authority BEFORE INSERT OR UPDATE OR DELETE ON "people"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();
CREATE TRIGGER raises_authority BEFORE INSERT OR UPDATE OR DELETE ON "memberships"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();
CREATE TRIGGER raises_authority BEFORE INSERT OR UPDATE OR DELETE ON "agents"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();
CREATE TRIGGER raises_authority BEFORE INSERT OR UPDATE OR DELETE ON "agent_keys"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();
CREATE TRIGGER raises_authority BEFORE INSERT OR DELETE ON "passkeys"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();
CREATE TRIGGER raises_authority BEFORE INSERT ON "action_types"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();
CREATE TRIGGER raises_authority BEFORE INSERT OR UPDATE OF "version", "reviewedAt" ON "rules"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();

-- A grant holds its share of a budget while it can still be used, and then from when it was used.
CREATE FUNCTION spent(rule uuid, target text, since timestamptz)
RETURNS TABLE (uses bigint, sum numeric) LANGUAGE sql STABLE ROWS 1 AS $$
  SELECT count(*), COALESCE(sum(share), 0) FROM "proposals"
  WHERE "ruleId" = rule AND (target IS NULL OR "targetKey" = target)
    AND ("redeemedAt" > since OR ("redeemedAt" IS NULL AND "endedAt" IS NULL))
$$;

-- Grants of one rule commit in turn, and each counts again what those before it spent.
CREATE FUNCTION fits_budgets(rule uuid, share numeric, windows json)
RETURNS boolean LANGUAGE plpgsql VOLATILE AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended(rule::text, 0));
  RETURN NOT EXISTS (
    SELECT FROM json_to_recordset(windows) w(target text, since timestamptz, uses int, "limit" numeric),
      spent(rule, w.target, w.since) s
    WHERE s.uses + 1 > w.uses OR s.sum + share > w."limit");
END $$;

-- An approval that was taken back, or that led to an incident, vouches for nothing.
CREATE VIEW "standing_approvals" AS
  SELECT v.* FROM "approved_values" v JOIN "proposals" p ON p."id" = v."proposalId"
  WHERE p."status" <> 'revoked' AND p."incident" IS NULL;

CREATE INDEX "events_denials" ON "events" (("data"->>'ruleId'))
  WHERE "data"->>'code' = 'denied_by_rule';

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "route_versions"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER raises_authority BEFORE INSERT ON "route_versions"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();

-- Without a channel there is no news. Nor is there any in a drill, or in a call that a rule settled and that went well.
CREATE FUNCTION keep_news() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM "channels" WHERE "enabled") THEN RETURN NULL; END IF;
  IF NEW."data" ? 'drill' THEN RETURN NULL; END IF;
  IF EXISTS (SELECT FROM "proposals" p WHERE p."id" = NEW."proposalId" AND CASE NEW."type"
    WHEN 'proposal.created' THEN p."status" <> 'pending'
    WHEN 'proposal.succeeded' THEN p."ruleId" IS NOT NULL END) THEN RETURN NULL; END IF;
  INSERT INTO "news" VALUES (NEW."id");
  PERFORM pg_notify('countersign', 'database job:notify');
  RETURN NULL;
END $$;

CREATE TRIGGER keeps_news AFTER INSERT ON "events" FOR EACH ROW
  WHEN (NEW."type" <> 'proposal.executing' AND NEW."type" ~ '^(proposal|approval|passkey)\.'
    OR NEW."type" IN ('execution.reconciled', 'execution.contradicted', 'incident.reported')
    OR NEW."type" = 'spot_check.answered' AND NEW."data" ->> 'verdict' = 'wrong'
    OR NEW."actorKind" = 'operator')
  EXECUTE FUNCTION keep_news();

CREATE TRIGGER append_only
  BEFORE UPDATE OF "id", "type", "environment", "source", "definition", "authorId", "createdAt"
    OR DELETE OR TRUNCATE ON "connector_versions"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER raises_authority BEFORE INSERT OR UPDATE ON "connector_versions"
  FOR EACH STATEMENT EXECUTE FUNCTION raise_authority();

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "leaves"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();
