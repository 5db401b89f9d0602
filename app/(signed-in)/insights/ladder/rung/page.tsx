import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { NoAccess, NoRung } from "@/components/ladder/refusals";
import { RungPage } from "@/components/ladder/rung-page";
import { maySeeLadder } from "@/lib/insights/ladder/assess";
import { openRung, rungInput } from "@/lib/insights/ladder/rung";
import { isFault } from "@/lib/platform/fault";

export const metadata: Metadata = { title: "Rung" };

export default async function OneRungPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  if (!maySeeLadder(viewer)) return <NoAccess />;
  const name = rungInput.safeParse(await searchParams).data;
  if (!name)
    return <NoRung>This address does not name an agent, a type and an environment.</NoRung>;
  const rung = await openRung(viewer, name).catch((error: unknown) => {
    if (isFault(error)) return error;
    throw error;
  });
  return isFault(rung) ? <NoRung>{rung.message}</NoRung> : <RungPage rung={rung} />;
}
