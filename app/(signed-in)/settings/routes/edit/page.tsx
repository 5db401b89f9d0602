import { Lock, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/app/_server/viewer";
import { RouteEditor } from "@/components/routes/route-editor";
import { routesUrl } from "@/components/routes/route-url";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { isFault } from "@/lib/platform/fault";
import { adviseOnRoute, openRoute } from "@/lib/policy/route-draft";

export const metadata: Metadata = { title: "Route editor" };

const query = z.object({ name: z.coerce.string().optional() });

export default async function EditRoutePage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { name } = query.parse(await searchParams);
  const opened = await openRoute(viewer, name).catch((error: unknown) => {
    if (isFault(error)) return error;
    throw error;
  });
  if (isFault(opened)) {
    return (
      <Empty icon={opened.code === "not_found" ? SearchX : Lock} title="You cannot edit this route">
        <p>{opened.message}</p>
        <ButtonLink href={routesUrl}>All routes</ButtonLink>
      </Empty>
    );
  }
  const advice = await adviseOnRoute(viewer, { draft: opened.draft, basedOn: opened.version });
  return <RouteEditor key={name} opened={opened} advice={advice} />;
}
