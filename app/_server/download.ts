import type { Viewer } from "@/lib/people/standing";
import { isFault } from "@/lib/platform/fault";
import { currentViewer } from "./viewer";

const statuses: Partial<Record<string, number>> = {
  invalid_input: 400,
  forbidden: 403,
  not_found: 404,
};

/** A file for someone who is signed in, or the reason why there is none. */
export async function download(
  make: (viewer: Viewer) => Promise<{ name: string; type: string; body: string | ReadableStream }>,
): Promise<Response> {
  const viewer = await currentViewer();
  if (!viewer) return new Response("You are signed out. Sign in, and try again.", { status: 401 });
  try {
    const { name, type, body } = await make(viewer);
    return new Response(body, {
      headers: {
        "content-type": `${type}; charset=utf-8`,
        "content-disposition": `attachment; filename="${name}"`,
        "cache-control": "no-store",
      },
    });
  } catch (error) {
    if (!isFault(error)) throw error;
    return new Response(error.message, { status: statuses[error.code] ?? 503 });
  }
}
