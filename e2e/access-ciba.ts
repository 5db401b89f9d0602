import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { readProposal } from "@/lib/proposals/change";
import { decide } from "@/lib/proposals/decide";
import { grantType } from "@/server/ciba/poll";
import type { World } from "./access-world";
import { unique } from "./fixtures";

const client_id = "the-agent";

export const cibaRequest = () => ({
  ...{ client_id, scope: "openid", login_hint: "customer" },
  authorization_details: JSON.stringify([{ type: "note.add", text: unique("note") }]),
});

export async function accessToken(world: World) {
  const body = new URLSearchParams({ ...(await cibaPoll(world)), client_secret: world.keys.agent });
  const reply = await fetch(`${runtime().config.url}/oauth/token`, { method: "POST", body });
  return (await reply.json()).access_token;
}

/** The poll for a request that has been approved. */
export async function cibaPoll({ keys, people }: World) {
  const body = new URLSearchParams({ ...cibaRequest(), client_secret: keys.agent });
  const reply = await fetch(`${runtime().config.url}/oauth/backchannel`, { method: "POST", body });
  const { auth_req_id, proposal_id: id } = await reply.json();
  const { digest } = (await readProposal(operator, id)).proposal;
  await decide(people.reviewer, { id, digest, kind: "approve" });
  return { client_id, grant_type: grantType, auth_req_id };
}
