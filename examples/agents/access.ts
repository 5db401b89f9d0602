import type { Countersign, GuardedTool } from "@countersign/sdk";
import type { Access, Tables } from "../shop/back-office";
import type { ShopClient } from "../shop/client";
import { failIfRefused } from "./fail-if-refused";
import { pursue, type Agent } from "./pursue";
import { sha256 } from "./sha256";

export interface AccessGrant {
  account: string;
  access: Access;
  oneTimePassword: string;
}

export function accessTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<AccessGrant, Access> {
  async function find(id: string): Promise<Tables["accounts"]> {
    const account = (await shop.records("accounts")).get(id);
    if (!account) throw new Error(`There is no account ${id}`);
    return account;
  }

  return countersign.guard("access.grant", {
    target: ({ account }: AccessGrant) => ({ type: "account", id: account }),
    facts: async ({ account }) => ({ access: (await find(account)).access }),
    run: async ({ account: id, access, oneTimePassword }, { facts }) => {
      const before = { ...(await find(id)), access: facts.access };
      const after = { access, passwordHash: sha256(oneTimePassword) };
      return (await failIfRefused(shop.update("accounts", [{ id, before, after }]))) ?? access;
    },
  });
}

export const accessAgent: Agent = async (countersign, shop, say) => {
  const scopes = ["orders:read", "refunds:write", "customers:export"];
  await pursue(say, {
    name: "Access",
    tool: accessTool(countersign, shop),
    params: {
      account: "contractor-17",
      access: { role: "support", scopes, days: 30 },
      oneTimePassword: "sample-only-4f7c-91be",
    },
    options: {
      key: "request-204/grant",
      onBehalfOf: "team-lead@example.com",
      run: { id: "request-204", next: ["Tell the team lead"] },
      note: "The contractor covers the support desk for a month. I copied a colleague's scopes.",
      uncertainty: "The request does not mention exporting customers.",
      evidence: [
        { title: "Request 204", text: "Please let contractor-17 handle refunds from Monday." },
        {
          title: "Background check",
          text: "Identity and right to work confirmed. The contract ends in six weeks.",
          restricted: true,
        },
      ],
    },
    revision: {
      change: { access: { role: "support", scopes: scopes.slice(0, 2), days: 14 } },
      note: "This drops the export, and lasts two weeks.",
    },
  });
};
