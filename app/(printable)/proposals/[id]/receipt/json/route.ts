import { download } from "@/app/_server/download";
import { exportReceipt } from "@/lib/history/receipt";

export function GET(
  request: Request,
  { params }: { params: Promise<{ id: string }> },
): Promise<Response> {
  const since = new URL(request.url).searchParams.get("since");
  return download(async (viewer) => {
    const receipt = await exportReceipt(viewer, (await params).id, since ? +since : undefined);
    const body = `${JSON.stringify(receipt, null, 2)}\n`;
    return { name: `receipt-${receipt.proposalId}.json`, type: "application/json", body };
  });
}
