import { randomUUID } from "node:crypto";
import { finishRestore } from "@/lib/operations/restore";
import { findViewer } from "@/lib/people/standing";
import { decide } from "@/lib/proposals/decide";
import { runtime } from "@/lib/platform/runtime";

import { anAction, expect, newAccount, test, unique } from "./fixtures";

test.afterEach(() => runtime().db.restore.deleteMany());

test("an admin follows the banner, and acknowledges the lost interval", async ({
  account,
  agent,
  browserOf,
}) => {
  const action = anAction({ amount: "25.00" }, unique("restored"));
  const grant = await agent.propose({ action });
  const { id, digest } = grant;
  await decide(await findViewer({ email: account.email }), { id, digest, kind: "approve" });
  const backedUpAt = new Date("2020-03-01T12:00:00Z");
  await runtime().db.restore.create({
    data: { id: randomUUID(), backedUpAt, restoredAt: new Date() },
  });
  await finishRestore();
  const propose = () => agent.call("POST", "/proposals", { action, key: "later" });
  expect((await propose()).body.code).toBe("agent_paused");

  const owner = await browserOf(account);
  await owner.getByRole("link", { name: "See what was lost" }).click();
  await expect(owner.getByText("Only an admin can acknowledge this")).toBeVisible();
  await owner.goto(grant.url);
  await expect(owner.getByText("between the backup and the restore")).toBeVisible();

  const admin = await browserOf(await newAccount(["admin"]));
  await admin.getByRole("link", { name: "See what was lost" }).click();
  await expect(admin.getByText("Nothing is on record from")).toContainText("2020");
  await admin.getByRole("button", { name: "Acknowledge and resume agents" }).click();
  await expect(admin.getByText("No restore awaits")).toBeVisible();
  await expect(admin.getByRole("link", { name: "See what was lost" })).toBeHidden();
  expect((await propose()).status).toBe(201);
});
