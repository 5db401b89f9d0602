import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import { addAgentKey, revokeAgentKey } from "@/lib/agents/manage-keys";
import { saveConnector } from "@/lib/connectors/save";
import { channelInput } from "@/lib/notifications/channel-input";
import { saveChannel, setChannelEnabled } from "@/lib/notifications/channels";
import { redirectUrl, saveProvider } from "@/lib/people/sign-on/provider";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { saveRoute } from "@/lib/policy/save-routes";
import { saveRule } from "@/lib/policy/save-rules";
import { decide } from "@/lib/proposals/decide";
import { reportIncident } from "@/lib/proposals/incidents";
import { startReceiver } from "@/test/channel-stand-ins";
import { startProvider } from "@/test/identity-provider";
import { rawAgent } from "@/test/raw-agent";
import { expect, newAccount, unique } from "./fixtures";

/** Planted in every proposal: in what a list shows, what its packet shows, and what is opened. */
export const planted = {
  headline: "planted-headline",
  detail: "planted-detail",
  restricted: "planted-restricted",
};

export type World = Awaited<ReturnType<typeof buildWorld>>;

/** One team with its people, agents and policy, and ways to make more of what a call uses up. */
export async function buildWorld(url: string) {
  const { db } = runtime();
  const [team, type] = ["payments", "billing.credit"];
  const person = async (roles: string[], teams = [team]) =>
    (await findViewer({ email: (await newAccount(roles, teams)).email }))!;
  const people = {
    reviewer: await person(["reviewer"]),
    owner: await person(["owner"]),
    // These two are in the team, to show that it gives them nothing.
    auditor: await person(["auditor"], [team, "no-reviewers"]),
    admin: await person(["admin"]),
    otherReviewer: await person(["reviewer"], ["elsewhere"]),
    otherOwner: await person(["owner"], ["elsewhere"]),
    disabled: await person(["reviewer", "owner", "auditor", "admin"]),
  };

  async function newAgent(name = unique("spare")) {
    const { key } = await addAgent(operator, { name, owner: team });
    const { id: keyId } = await db.agentKey.findFirstOrThrow({ where: { agent: { name } } });
    return { name, key, keyId };
  }
  const { name, ...first } = await newAgent("the-agent");
  const agent = rawAgent(url, (await addAgentKey(operator, name, "both")).key);
  const keys = { agent: agent.key, otherAgent: (await newAgent()).key, revokedKey: first.key };
  // Used once, so that the service has it in memory when it is revoked.
  await rawAgent(url, first.key).call("POST", "/runs/none/end");
  await revokeAgentKey(operator, name, first.keyId);

  const fields = { "params.token": { secret: true } };
  await saveActionTypes(operator, [{ type, owner: team, fields }]);
  const rule = (named = unique("rule")) => ({
    ...{ name: named, effect: "allow", owner: team, agent: name, type: "report.read" },
    expires: "2999-01-01",
  });
  const route = (named = unique("route")) => ({ name: named, type: "unanswered", team });
  expect(await saveRule(operator, rule("the-rule"))).toHaveProperty("value");
  expect(await saveRoute(operator, { ...route("the-route"), team: "no-reviewers" })).toHaveProperty(
    "value",
  );

  const request = (asked = type) => ({
    action: {
      type: asked,
      target: { type: "order", id: unique(planted.headline) },
      params: asked === type ? { token: planted.restricted } : {},
    },
    uncertainty: planted.detail,
    evidence: [{ title: "Letter", text: planted.restricted, restricted: true }],
    run: { id: unique("run") },
  });
  /** A new proposal, in the state that the step leaves it in. */
  const after =
    (start: () => Promise<object>, step: (proposal) => Promise<unknown>) =>
    async (more = {}) => {
      const proposal = await start();
      await step(proposal);
      return { ...proposal, ...more };
    };
  async function pending(more = {}, asked = type) {
    const { id, digest, action, run } = await agent.propose(request(asked));
    return { id, digest, action, run, ...more };
  }
  const decided = (kind: string) =>
    after(pending, (one) => decide(people.reviewer, { ...one, kind }));
  const executing = after(decided("approve"), agent.redeem);
  await pending();
  const receiver = await startReceiver();
  const provider = await startProvider(redirectUrl());
  const connectorSource = (type = unique("connected.type")) =>
    JSON.stringify({
      type,
      agents: ["*"],
      url: receiver.settings.url,
      run: { path: "/connected-path" },
    });

  return {
    ...{ people, keys, team, type, rule, route, newAgent, pending, executing },
    approved: decided("approve"),
    rejected: decided("reject"),
    stuck: (more = {}) => pending(more, "unanswered"),
    unknown: after(executing, (one) => agent.report(one, { status: "unknown" })),
    withIncident: after(executing, ({ id }) =>
      reportIncident(people.owner, { id, severity: "minor", note: "Wrong order" }),
    ),
    drawn: after(executing, async (one) => {
      await agent.report(one);
      await db.proposal.update({ where: { id: one.id }, data: { spotCheck: "queued" } });
    }),
    newPerson: async (more = {}) => ({ ...(await newAccount(["reviewer"])), ...more }),
    connectorSource,
    async connector(more = {}) {
      const type = unique("connected.type");
      const { id } = await saveConnector(operator, {
        source: connectorSource(type),
        credential: "",
      });
      return { id, type, ...more };
    },
    receiver,
    provider: () => saveProvider(operator, provider.settings).then(() => provider.settings),
    /** The only channel. It is off, so that no job sends by it. */
    async channel(more = {}) {
      await db.channel.deleteMany();
      const { id, secret } = await saveChannel(people.admin, channelInput.parse(receiver.settings));
      await setChannelEnabled(people.admin, { id, enabled: false });
      receiver.secret = secret;
      return { id, ...more };
    },
    async preset(more = {}) {
      const offer = { name: "the-preset", actionTypes: [{ type: unique("offered.type") }] };
      await agent.call("POST", "/presets", offer);
      const { digest } = await db.preset.findFirstOrThrow({ where: { name: offer.name } });
      return { agent: name, name: offer.name, digest, ...more };
    },
  };
}
