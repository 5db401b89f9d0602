import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import { requireAbility, type Ability, type KeyHolder } from "@/lib/agents/keys";
import { bind } from "@/lib/connectors/facts";
import { renew, report } from "@/lib/gate/execution";
import { measure } from "@/lib/gate/measure";
import { executedScope, offeredAction } from "@/lib/gate/offer";
import { redeem } from "@/lib/gate/redeem";
import { resend } from "@/lib/gate/resend";
import { keepState } from "@/lib/gate/run-state";
import type { Snapshot } from "@/lib/gate/snapshot";
import { withdraw } from "@/lib/gate/withdraw";
import { offerPreset } from "@/lib/policy/offer-preset";
import { tokenIfDue } from "@/lib/proposals/action-token";
import { agentView, executionView, type ExecutionView } from "@/lib/proposals/agent-view";
import { changeProposal, notFound } from "@/lib/proposals/change";
import { endRun } from "@/lib/proposals/end-run";
import { propose } from "@/lib/proposals/propose";
import { changeWhenDecided, type Patience } from "@/lib/proposals/wait";
import { readOutcomeBody } from "./body";
import {
  executionReply,
  keptReply,
  presetReply,
  proposalReply,
  redemptionReply,
  resendReply,
  runEndReply,
} from "./replies";
import {
  measuresRequest,
  outcomeRequest,
  presetRequest,
  proposalRequest,
  redemptionRequest,
  resendRequest,
  stateRequest,
} from "./requests";

interface Call<Body> {
  agent: KeyHolder;
  id: string;
  body: Body;
  patience: Patience;
}

/** One description serves both the router and the OpenAPI document. */
export interface Endpoint<Body = unknown, Reply = unknown> {
  method: "get" | "post";
  path: string;
  name: string;
  /** What the key must be able to do. Any key may read, and give something up. */
  needs: Ability | "any";
  summary: string;
  body?: z.ZodType<Body>;
  read?: (request: IncomingMessage) => Promise<unknown>;
  waits?: boolean;
  creates?: boolean;
  reply: z.ZodType<Reply>;
  answer(call: Call<Body>): Promise<{ reply: NoInfer<Reply>; created?: boolean }>;
}

const endpoint = <Body, Reply>(definition: Endpoint<Body, Reply>): Endpoint => definition;

function executionOf(snapshot: Snapshot): ExecutionView {
  const execution = executionView(snapshot);
  if (!execution) throw notFound();
  return execution;
}

export const endpoints = [
  endpoint({
    method: "post",
    path: "/proposals",
    name: "propose",
    needs: "propose",
    summary: "Propose an action, or find the proposal that this repeats",
    body: proposalRequest,
    creates: true,
    reply: proposalReply,
    async answer({ agent, body }) {
      if (body.redemption) await requireAbility(agent, "execute");
      const proposed = await propose(agent, body, bind);
      const reply = agentView(proposed, body.redemption?.attempt);
      if (reply.execution?.attempt) reply.execution.token = await tokenIfDue(proposed);
      return { reply, created: proposed.created };
    },
  }),
  endpoint({
    method: "get",
    path: "/proposals/:id",
    name: "getProposal",
    needs: "any",
    summary: "Read a proposal, waiting while it is pending or a connector has it in hand",
    waits: true,
    reply: proposalReply,
    async answer({ agent, id, patience }) {
      return { reply: agentView(await changeWhenDecided(agent, id, patience, () => ({}))) };
    },
  }),
  endpoint({
    method: "post",
    path: "/proposals/:id/redeem",
    name: "redeem",
    needs: "execute",
    summary: "Use the grant. Run the action only on a 200",
    body: redemptionRequest,
    waits: true,
    reply: redemptionReply,
    async answer({ agent, id, body, patience }) {
      const redeemed = await changeWhenDecided(agent, id, patience, (s, waited) =>
        redeem(s, { ...body, waited }),
      );
      const action = redeemed.content.executed?.action ?? offeredAction(redeemed);
      return { reply: { ...executionOf(redeemed), action, token: await tokenIfDue(redeemed) } };
    },
  }),
  endpoint({
    method: "post",
    path: "/proposals/:id/withdraw",
    name: "withdraw",
    needs: "any",
    summary: "Give up a pending proposal or an unused grant",
    reply: proposalReply,
    async answer({ agent, id }) {
      return { reply: agentView(await changeProposal(agent, id, (s) => withdraw(s, "withdrawn"))) };
    },
  }),
  endpoint({
    method: "post",
    path: "/proposals/:id/state",
    name: "keepState",
    needs: "propose",
    summary: "Replace the proposal's `run.state`, for another process to resume from",
    body: stateRequest,
    reply: keptReply,
    async answer({ agent, id, body }) {
      await changeProposal(agent, id, (s) => keepState(s, body.state));
      return { reply: { kept: true as const } };
    },
  }),
  endpoint({
    method: "post",
    path: "/executions/:id/outcome",
    name: "reportOutcome",
    needs: "execute",
    summary: "Say how an execution ended. Repeatable, and also settles an unknown",
    body: outcomeRequest,
    read: readOutcomeBody,
    reply: executionReply,
    async answer({ agent, id, body }) {
      return { reply: executionOf(await changeProposal(agent, id, (s) => report(s, body))) };
    },
  }),
  endpoint({
    method: "post",
    path: "/executions/:id/measures",
    name: "measure",
    needs: "any",
    summary: "Say what a run cost and how it scored, at any time after it began",
    body: measuresRequest,
    reply: keptReply,
    async answer({ agent, id, body }) {
      await changeProposal(agent, id, (s) => measure(s, body));
      return { reply: { kept: true as const } };
    },
  }),
  endpoint({
    method: "post",
    path: "/executions/:id/renew",
    name: "renewLease",
    needs: "execute",
    summary: "Extend the lease of an execution that is still running",
    reply: executionReply,
    async answer({ agent, id }) {
      return { reply: executionOf(await changeProposal(agent, id, renew)) };
    },
  }),
  endpoint({
    method: "post",
    path: "/executions/:id/resend",
    name: "resend",
    needs: "execute",
    summary: "Ask to send an unknown execution again, with the same key. Do so only on a 200",
    body: resendRequest,
    reply: resendReply,
    async answer({ agent, id, body }) {
      const leased = await changeProposal(agent, id, (s) => resend(s, { ...body, by: "agent" }));
      const { facts, ...action } = executedScope(leased);
      return { reply: { ...executionOf(leased), action, facts } };
    },
  }),
  endpoint({
    method: "post",
    path: "/runs/:id/end",
    name: "endRun",
    needs: "any",
    summary: "Withdraw a run's pending proposals and unused grants",
    reply: runEndReply,
    async answer({ agent, id }) {
      return { reply: { withdrawn: await endRun(agent, id) } };
    },
  }),
  endpoint({
    method: "post",
    path: "/presets",
    name: "offerPreset",
    needs: "propose",
    summary:
      "Suggest action types and rules, which do nothing until the agent's owner accepts them",
    body: presetRequest,
    reply: presetReply,
    async answer({ agent, body }) {
      return { reply: await offerPreset(agent, body) };
    },
  }),
];
