import { currentViewer } from "@/app/_server/viewer";
import { alertsFor } from "@/lib/notifications/alerts";

/** For a page that stays open while a rule stops or falls due. */
export async function GET(): Promise<Response> {
  const viewer = await currentViewer();
  if (!viewer) return new Response(null, { status: 401 });
  return Response.json(await alertsFor(viewer), { headers: { "cache-control": "no-store" } });
}
