import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test as base } from "vitest";
import { makeClockMovable, moveClock } from "@/cli/database/movable-clock";
import { definitionInput } from "@/lib/action-types/definition-input";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import { addPerson } from "@/lib/people/manage-people";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { saveRoute } from "@/lib/policy/save-routes";
import { saveRule } from "@/lib/policy/save-rules";
import { decide } from "@/lib/proposals/decide";
import { routeInput } from "@/lib/rules/route-input";
import { ruleInput } from "@/lib/rules/rule-input";
import { listen } from "@/server/http";
import { createTestDatabase } from "./database";
import { rawAgent } from "./raw-agent";

/** The real API on a database of its own, in this process. No background job runs. */
async function startGate() {
  const database = await createTestDatabase();
  const config = {
    url: "http://localhost",
    databaseUrl: database.url,
    secret: randomUUID(),
    allowPrivate: ["127.0.0.1"],
    demo: false,
    packageRoot: join(import.meta.dirname, ".."),
  };
  await makeClockMovable(database.url);
  await openRuntime(config);
  const serve = (port) =>
    listen({ host: "127.0.0.1", port }, (_, reply) => reply.writeHead(404).end());
  let http = await serve(0);
  const { port } = http;
  config.url = `http://127.0.0.1:${port}`;
  return {
    url: config.url,
    databaseUrl: database.url,
    /** Stops the server, does `meanwhile`, and starts it again on the same port. */
    async restart(meanwhile?: () => unknown) {
      await http.drain();
      await meanwhile?.();
      http = await serve(port);
    },
    async stop() {
      await http.drain();
      await closeRuntime();
      await database.drop();
    },
  };
}

export async function sql(text: string, ...values: unknown[]) {
  return (await runtime().pool.query(text, values)).rows;
}

/** Makes the clock that is running on a proposal (review, grant or lease) have just run out. */
export async function runOutOfTime({ id }) {
  await sql("UPDATE proposals SET deadline = now() - interval '1 ms' WHERE id = $1", id);
}

/** Sets the database's clock this many hours ahead of the real one. */
export const travel = (hours: number) => moveClock(runtime().pool, hours * 3600);

export async function eventsOf({ id }) {
  const rows = await sql(`SELECT type FROM events WHERE "proposalId" = $1 ORDER BY id`, id);
  return rows.map(({ type }) => type);
}

/** A person, who decides through the function that the server action calls. */
export async function newPerson(name: string, roles: string[], teams: string[] = []) {
  const email = `${name}@example.com`;
  await addPerson(operator, { email, name, roles, teams });
  const viewer = (await findViewer({ email }))!;
  const answer =
    (kind) =>
    ({ id, digest }, details = {}) =>
      decide(viewer, { id, digest, kind, ...details });
  return {
    ...viewer,
    approve: answer("approve"),
    reject: answer("reject"),
    revoke: answer("revoke"),
    narrow: answer("narrow"),
    draftOnly: answer("draft_only"),
    dryRun: answer("dry_run"),
    requestRevision: answer("request_revision"),
    edit: answer("edit"),
    reroute: answer("reroute"),
  };
}

export async function newAgent(name: string, owner: string) {
  const { key } = await addAgent(operator, { name, owner });
  return { name, ...rawAgent(runtime().config.url, key) };
}

/** Stores an action type, as `countersign policy apply` would. */
export async function describeType(definition: object) {
  const [saved] = await saveActionTypes(operator, [parse(definitionInput, definition)]);
  return saved;
}

/** Stores a rule. One that allows is the reviewer's, and far from expiry, unless it says otherwise. */
export async function writeRule(definition: object, author = operator) {
  const terms = { owner: "reviewer@example.com", expires: "2099-01-01" };
  const allows = definition.effect === undefined || definition.effect === "allow";
  const rule = { name: "routine", effect: "allow", ...(allows && terms), ...definition };
  const saved = await saveRule(author, parse(ruleInput, rule));
  if (saved.mistakes) throw new Error(saved.mistakes.map(({ message }) => message).join(" "));
  return saved.value.rule;
}

export async function writeRoute(definition: object, author = operator) {
  const saved = await saveRoute(author, parse(routeInput, { name: "large", ...definition }));
  if (saved.mistakes) throw new Error(saved.mistakes.map(({ message }) => message).join(" "));
  return saved.value.route;
}

export const test = base.extend<{
  gate: Awaited<ReturnType<typeof startGate>>;
  /** Has the reviewer and owner roles, and owns `agent`. */
  reviewer: Awaited<ReturnType<typeof newPerson>>;
  agent: Awaited<ReturnType<typeof newAgent>>;
}>({
  gate: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from the pattern
    async ({}, use) => {
      const gate = await startGate();
      await use(gate);
      await gate.stop();
    },
    { auto: true },
  ],
  reviewer: async ({ gate: _ }, use) => use(await newPerson("reviewer", ["reviewer", "owner"])),
  agent: async ({ reviewer }, use) => use(await newAgent("support", reviewer.email)),
});
