import { download } from "@/app/_server/download";
import { exportAccess } from "@/lib/oversight/access-review";

export function GET(): Promise<Response> {
  return download(async (viewer) => {
    const review = await exportAccess(viewer);
    const name = `access-review-${review.at.slice(0, 10)}.json`;
    return { name, type: "application/json", body: JSON.stringify(review, null, 2) };
  });
}
