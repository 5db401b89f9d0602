import { ReadableStream as NodeStream } from "node:stream/web";
import { z } from "zod";
import { download } from "@/app/_server/download";
import { exportHistory, formats } from "@/lib/history/export-history";
import { oneOf, readFilter } from "@/lib/history/filter";
import { parse } from "@/lib/platform/parse";

const formatInput = z.object({ format: oneOf(["csv", "jsonl"]) });

export function GET(request: Request): Promise<Response> {
  return download(async (viewer) => {
    const query = new URL(request.url).searchParams;
    const { format } = parse(formatInput, { format: query.get("format") });
    const chunks = await exportHistory(viewer, readFilter(query, "format"), format);
    return {
      name: `history-${new Date().toISOString().slice(0, 10)}.${format}`,
      type: formats[format].type,
      body: NodeStream.from(chunks) as ReadableStream, // One class, which is declared twice.
    };
  });
}
