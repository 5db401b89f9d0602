import { z } from "zod";
import { currentViewer } from "@/app/_server/viewer";
import { freshnessOf } from "@/lib/packet/precedents";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";

/** The list for an inbox that is already on screen, and how fresh the packet beside it is. */
export async function GET(request: Request): Promise<Response> {
  const viewer = await currentViewer();
  if (!viewer) return new Response(null, { status: 401 });
  const query = Object.fromEntries(new URL(request.url).searchParams);
  const id = z.uuid().safeParse(query.open).data;
  const [inbox, freshness] = await Promise.all([
    loadInbox(viewer, inboxFilter.parse(query)),
    id ? freshnessOf(viewer, id) : undefined,
  ]);
  return Response.json(
    { ...inbox, open: { id, ...freshness } },
    { headers: { "cache-control": "no-store" } },
  );
}
