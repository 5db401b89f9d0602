import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect } from "vitest";
import { pauseAgent, resumeAgent } from "@/lib/agents/manage-agents";
import { updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { isFault } from "@/lib/platform/fault";
import { liftBlock, reconcile } from "@/lib/proposals/decide";
import { sql, test } from "./fixtures";

const open = ["pending", "approved", "executing", "unknown"];
const [minute, hour, day] = [60, 3600, 86_400];

const hadEffect = ({ status }) => status === "succeeded" || status === "partial";

const which = fc.constantFrom(0, 0, 0, 1, 1, 2);
const weighted = (weight, fields) => ({ weight, arbitrary: fc.record(fields) });
const named = (name) => fc.constant(name);
const command = fc.oneof(
  weighted(5, {
    do: named("propose"),
    key: fc.constantFrom("a", "b", undefined),
    amount: fc.nat(1),
    order: fc.constantFrom(0, 0, 0, 1),
    withFacts: fc.boolean(),
    approved: fc.boolean(),
  }),
  weighted(3, { do: named("approve"), which }),
  weighted(7, { do: named("redeem"), which, tamper: fc.constantFrom(false, false, false, true) }),
  weighted(3, {
    do: named("report"),
    which,
    status: fc.constantFrom("succeeded", "partial", "failed", "unknown"),
  }),
  weighted(1, { do: named("reconcile"), which, status: fc.constantFrom("succeeded", "failed") }),
  weighted(3, { do: fc.constantFrom("reject", "revoke", "withdraw", "renew", "lift"), which }),
  weighted(2, { do: named("wait"), seconds: fc.constantFrom(2 * minute, 2 * hour, 2 * day) }),
  weighted(2, { do: fc.constantFrom("touch", "togglePause", "toggleRole") }),
);

/** A refusal is an ordinary answer here. Any other error is a fault. */
const accepted = (attempt) =>
  attempt.then(
    () => true,
    (error) => (isFault(error) ? false : Promise.reject(error)),
  );

/** Time passes when every stored moment moves back. */
const pass = (seconds, type) =>
  sql(
    `UPDATE proposals SET deadline = deadline - $1::interval, "blockUntil" = "blockUntil" - $1::interval WHERE type = $2`,
    `${seconds} s`,
    type,
  );

test("no commands and clock moves give two effects, an effect without a grant, or a way out of a final status", async ({
  agent,
  reviewer,
}) => {
  const reached = new Set<string>();

  async function play(commands) {
    // The model: only what the commands themselves were told, and its own clock.
    const type = `model.${randomUUID()}`;
    const world = { now: 0, version: 1, paused: false, mayReview: true };
    const known = [];
    await resumeAgent(operator, agent.name);
    await updatePerson(operator, { email: reviewer.email, roles: ["reviewer", "owner"] });

    const steps = {
      async propose({ key, amount, order, withFacts, approved }) {
        const action = { type, target: { type: "order", id: String(order) }, params: { amount } };
        const facts = withFacts ? { version: world.version } : undefined;
        const { status, body } = await agent.call("POST", "/proposals", {
          key: key && type + key,
          action,
          facts,
        });
        if (status === 201)
          known.unshift({
            ...body,
            facts,
            proposedAt: world.now,
            effects: 0,
            doneBefore: known.filter(hadEffect),
          });
        if (status === 201 && approved) await steps.approve({}, known[0]);
      },
      async approve(_, p) {
        if (!(await accepted(reviewer.approve(p)))) return;
        expect(p.status).toBe("pending");
        expect(world.now - p.proposedAt).toBeLessThan(day);
        expect(world.mayReview).toBe(true);
        p.grantedAt = world.now;
      },
      async reject(_, p) {
        if (await accepted(reviewer.reject(p))) Object.assign(p, { blocksUntil: world.now + day });
      },
      async lift(_, p) {
        if (await accepted(liftBlock(reviewer, p))) p.blocksUntil = 0;
      },
      async revoke(_, p) {
        if (await accepted(reviewer.revoke(p))) p.grantedAt = undefined;
      },
      async withdraw(_, p) {
        if ((await agent.call("POST", `/proposals/${p.id}/withdraw`)).status === 200)
          p.grantedAt = undefined;
      },
      async redeem({ tamper }, p) {
        const action = tamper ? { ...p.action, params: { amount: 99 } } : p.action;
        const facts = p.facts && { version: world.version };
        const { status, body } = await agent.redeem(p, { action, facts });
        reached.add(body.code ?? "redeemed");
        const others = known.filter((o) => o !== p && o.action.target.id === p.action.target.id);
        const overtakes = (o) =>
          hadEffect(o) &&
          !p.doneBefore.includes(o) &&
          (p.facts || o.action.params.amount === p.action.params.amount);
        const permitted =
          p.status === "approved" &&
          p.effects === 0 &&
          world.now - p.grantedAt < hour &&
          !tamper &&
          !world.paused &&
          world.mayReview &&
          (!p.facts || p.facts.version === world.version) &&
          !others.some(
            (o) =>
              ["executing", "unknown"].includes(o.status) ||
              o.blocksUntil > world.now ||
              overtakes(o),
          );
        expect(status === 200, `redeeming gave ${body.code ?? status}`).toBe(permitted);
        if (permitted) p.effects++;
      },
      renew: (_, p) => agent.call("POST", `/executions/${p.id}/renew`),
      report: ({ status }, p) => agent.report(p, { status }),
      reconcile: ({ status }, p) =>
        accepted(reconcile(reviewer, { id: p.id, status, note: "Seen." })),
      wait: ({ seconds }) => ((world.now += seconds), pass(seconds, type)),
      touch: () => world.version++,
      togglePause() {
        world.paused = !world.paused;
        return (world.paused ? pauseAgent : resumeAgent)(operator, agent.name);
      },
      toggleRole() {
        world.mayReview = !world.mayReview;
        const roles = world.mayReview ? ["reviewer", "owner"] : ["owner"];
        return updatePerson(operator, { email: reviewer.email, roles });
      },
    };

    for (const step of commands) {
      if ("which" in step && known.length === 0) continue;
      await steps[step.do](step, known[(step.which ?? 0) % known.length]);
      const latest = await Promise.all(known.map((p) => agent.get(p)));
      for (const [index, p] of known.entries()) {
        const { status, execution } = latest[index];
        if (!open.includes(p.status)) expect(status).toBe(p.status);
        if (p.status === "unknown" && status !== "unknown")
          expect(["report", "reconcile"]).toContain(step.do);
        expect(Boolean(execution)).toBe(p.effects === 1);
        reached.add((p.status = status));
      }
    }
  }

  const commands = fc.array(command, { minLength: 25, maxLength: 45 });
  await fc.assert(fc.asyncProperty(commands, play), {
    seed: 20270102,
    numRuns: 60,
    endOnFailure: true,
  });

  // The property would be empty if the commands never got anywhere.
  expect([...reached]).toEqual(
    expect.arrayContaining([
      ...[...open, "succeeded", "failed", "rejected", "denied", "expired", "withdrawn", "revoked"],
      ...["stale", "redeemed", "already_redeemed", "action_mismatch", "agent_paused"],
      ...["authority_lost", "facts_changed", "effect_in_progress", "outcome_unresolved"],
    ]),
  );
});
