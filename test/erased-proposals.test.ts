import { text } from "node:stream/consumers";
import { Countersign } from "@countersign/sdk";
import { expect } from "vitest";
import { postgresClient } from "@/cli/backup/postgres-client";
import { inspect } from "@/cli/database/migrate";
import { eraseAbout, findAbout } from "@/lib/history/erasure/on-request";
import { listHistory } from "@/lib/history/list-history";
import { receiptOf } from "@/lib/history/receipt";
import { verifyDatabase } from "@/lib/history/verify-database";
import { loadRecord } from "@/lib/packet/record";
import { explain } from "@/lib/packet/why";
import { runtime } from "@/lib/platform/runtime";
import { openRule } from "@/lib/policy/open-rule";
import { previewCall } from "@/lib/policy/preview-call";
import { readProposal } from "@/lib/proposals/change";
import { grantType } from "@/server/ciba/poll";
import { dispatch, test, writeConnector } from "./connector-fixtures";
import { erasePart } from "./erase-part";
import { describeType, newPerson } from "./fixtures";
import { refundAction } from "./raw-agent";

test("a dump holds nothing of a person, by whichever way their proposals came", async ({
  agent,
  reviewer,
  approved,
  front,
}) => {
  const marker = "zebramarker";
  const actionOf = (type, memo = marker) => ({ type, onBehalfOf: marker, params: { memo } });
  const ran = async (proposal, mode = "live") => {
    expect((await agent.redeem(proposal, { mode })).status).toBe(200);
    await agent.report(proposal, { status: "succeeded", result: marker });
  };
  await writeConnector(front);
  await approved({ action: { ...refundAction, onBehalfOf: marker }, note: marker });
  await dispatch();

  const edited = await agent.propose({ action: actionOf("edited") });
  await reviewer.edit(edited, { edits: [{ steps: ["memo"], text: `${marker} 2` }], note: marker });
  await ran(await approved({ action: actionOf("edited", `${marker} 2`), revises: edited.id }));

  const tried = await agent.propose({ action: actionOf("tried"), modes: ["live", "dry_run"] });
  await reviewer.dryRun(tried, { note: marker });
  await ran(tried, "dry_run");
  await ran(await approved({ action: tried.action, revises: tried.id }));

  await describeType({ type: "ciba", audience: "https://shop.example" });
  const config = await (await fetch(`${agent.url}/.well-known/openid-configuration`)).json();
  async function post(url, form) {
    const body = new URLSearchParams({ client_id: agent.name, client_secret: agent.key, ...form });
    return (await fetch(url, { method: "POST", body })).json();
  }
  const { auth_req_id, proposal_id: id } = await post(config.backchannel_authentication_endpoint, {
    ...{ scope: "openid", login_hint: marker, binding_message: marker },
    authorization_details: JSON.stringify([{ type: "ciba", params: { memo: marker } }]),
  });
  await reviewer.approve(await agent.get({ id }));
  await post(config.token_endpoint, { grant_type: grantType, auth_req_id });
  await agent.report({ id });

  const admin = await newPerson("admin", ["admin"]);
  const subject = { about: "person", id: marker };
  const url = runtime().config.databaseUrl;
  const { run } = await postgresClient(url, (await inspect(url)).major, "test");
  const dump = () => text(run("pg_dump", []));
  expect(await findAbout(admin, subject)).toEqual({ erasable: 6, open: 0, held: 0 });
  expect(await dump()).toContain(marker);

  await eraseAbout(admin, { subject, expected: 6 });

  expect(await dump()).not.toContain(marker);
  for (const row of (await listHistory(reviewer)).rows) {
    expect((await loadRecord(reviewer, row.id)).erasures.whole).toBe(true);
    await Promise.all([explain(reviewer, row), receiptOf(reviewer, row.id)]);
  }
  await verifyDatabase();
});

test("after erasure, a guard takes no dry run for the action, and hides no revision that ran", async ({
  agent,
  reviewer,
}) => {
  let runs = 0;
  const pay = new Countersign(agent).guard("pay", { run: () => ++runs, dryRun: () => "would" });
  async function again(key, ...answers) {
    const seen = [];
    const onProposed = (one) => void answers[seen.push(one) - 1](one);
    await pay({ key }, { key, onProposed });
    for (const one of seen) await erasePart(one, "content");
    return pay({ key }, { key });
  }
  const edit = (one) => reviewer.edit(one, { edits: [{ steps: ["key"], text: "other" }] });

  expect(await again("tried", reviewer.dryRun)).toMatchObject({ status: "dry_run_only" });
  expect((await again("edited", edit, reviewer.approve)).message).toMatch(/revision.*succeeded/);
  expect(runs).toBe(1);
});

test("no rule is made from what stands in for an erased action", async ({ agent, reviewer }) => {
  const proposal = await agent.propose();
  await reviewer.reject(proposal);
  async function open() {
    const snapshot = await readProposal(reviewer, proposal.id);
    return openRule(reviewer, { snapshot, type: snapshot.actionType });
  }
  expect((await open()).pinned.proposalId).toBe(proposal.id);
  await erasePart(proposal, "content");
  await expect(open()).rejects.toThrow("has been erased");
});

test("a preview, which records no opening, shows an auditor no real call", async ({
  agent,
  reviewer,
}) => {
  const { id, action } = await agent.propose();
  const auditor = await newPerson("auditor", ["auditor", "admin"]);
  expect((await previewCall(reviewer, { type: action.type })).source.id).toBe(id);
  expect((await previewCall(auditor, { type: action.type })).source).toBeUndefined();
});
