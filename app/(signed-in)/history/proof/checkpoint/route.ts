import { download } from "@/app/_server/download";
import { proofStatus } from "@/lib/history/proof-status";
import { Fault } from "@/lib/platform/fault";

export function GET(): Promise<Response> {
  return download(async (viewer) => {
    const { latest, stopped = "" } = await proofStatus(viewer);
    if (!latest) throw new Fault("unavailable", stopped);
    return { name: `checkpoint-${latest.size}.txt`, type: "text/plain", body: latest.checkpoint };
  });
}
