import { z } from "zod";
import { currentViewer } from "@/app/_server/viewer";
import { inboxFilter, loadInbox, versionOf } from "@/lib/proposals/inbox";

/** The list for an inbox that is already on screen, and the version of the packet beside it. */
export async function GET(request: Request): Promise<Response> {
  const viewer = await currentViewer();
  if (!viewer) return new Response(null, { status: 401 });
  const query = Object.fromEntries(new URL(request.url).searchParams);
  const id = z.uuid().safeParse(query.open).data;
  const [inbox, version] = await Promise.all([
    loadInbox(viewer, inboxFilter.parse(query)),
    id && versionOf(viewer, id),
  ]);
  return Response.json(
    { ...inbox, open: { id, version } },
    { headers: { "cache-control": "no-store" } },
  );
}
