import { currentViewer } from "@/app/_server/viewer";
import { mayEdit } from "@/lib/action-types/owners";
import { runtime } from "@/lib/platform/runtime";
import { backtestDraft, backtestInput } from "@/lib/policy/backtest-report";
import { jsonLines } from "./json-lines";

const refusal = (status: number, message: string): Response =>
  Response.json({ message }, { status });

/** A route, since a server action could neither tell its progress nor be stopped. */
export async function POST(request: Request): Promise<Response> {
  if (request.headers.get("origin") !== runtime().config.url)
    return refusal(403, "A backtest can only be started from Countersign's own pages.");
  const viewer = await currentViewer();
  if (!viewer) return refusal(401, "You are signed out. Reload the page to sign in.");
  if (!mayEdit(viewer, viewer.id))
    return refusal(403, "This needs the owner or admin role. Ask an admin for it.");
  const input = backtestInput.safeParse(await request.json().catch(() => undefined)).data;
  if (!input) return refusal(400, "This is not a draft and a period. Reload the page.");
  return jsonLines(backtestDraft(viewer, input));
}
