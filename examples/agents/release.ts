import { failed, type Countersign, type GuardedTool } from "@countersign/sdk";
import type { ShopClient } from "../shop/client";
import { failIfRefused } from "./fail-if-refused";
import { pursue, type Agent } from "./pursue";

export interface Deployment {
  command: string;
  /** Runs only if the new release fails its health check. */
  rollback: string;
}

/** The target and the facts come from the command itself, so they cannot disagree with it. */
function parse(command: string): { service: string; release: string } {
  const [, service, release] = /^shopctl deploy (\S+) --release (\S+)$/.exec(command) ?? [];
  if (service && release) return { service, release };
  throw new Error("Write the command as: shopctl deploy SERVICE --release VERSION");
}

export function deployTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<Deployment, { running: string }> {
  const replace = (id: string, before: string, after: string): Promise<void> =>
    shop.update("services", [{ id, before: { release: before }, after: { release: after } }]);

  return countersign.guard("deploy.release", {
    target: ({ command }: Deployment) => ({ type: "service", id: parse(command).service }),
    facts: async ({ command, rollback }) => {
      const [{ service, release }, back] = [parse(command), parse(rollback)];
      const running = (await shop.records("services")).get(service)?.release;
      if (!running) throw new Error(`There is no service ${service}`);
      const checks = (await shop.records("releases")).get(release)?.checks ?? "not run";
      const rollbackRestores = back.service === service && back.release === running;
      return { running, release, checks, rollbackRestores };
    },
    run: async ({ command, rollback }, { facts }) => {
      const { service, release } = parse(command);
      const refusal = await failIfRefused(replace(service, facts.running, release));
      if (refusal) return refusal;
      if ((await shop.records("releases")).get(release)?.healthy) return { running: release };
      await replace(service, release, parse(rollback).release);
      return failed(`Release ${release} failed its health check, and was rolled back`);
    },
    dryRun: ({ command }, { facts }) =>
      shop.append("dryRuns", {
        about: parse(command).service,
        text: `Would replace release ${facts.running} with ${facts.release}.`,
      }),
  });
}

export const releaseAgent: Agent = async (countersign, shop, say) => {
  await pursue(say, {
    name: "Deployment",
    tool: deployTool(countersign, shop),
    params: {
      command: "shopctl deploy storefront --release 2.4.0",
      rollback: "shopctl deploy storefront --release 2.3.1",
    },
    options: {
      key: "storefront/2.4.0",
      run: { id: "release-2.4.0", next: ["Watch the error rate", "Publish the release notes"] },
      note: "2.4.0 has the new checkout and a fix for lost baskets. It has run in staging for two days.",
      uncertainty: "The new checkout has not met a weekend's traffic.",
      evidence: [{ title: "Build 1841", url: "https://ci.example.com/storefront/1841" }],
    },
    revision: {
      change: { command: "shopctl deploy storefront --release 2.3.2" },
      note: "2.3.2 has only the fix for lost baskets, without the new checkout.",
    },
  });
};
