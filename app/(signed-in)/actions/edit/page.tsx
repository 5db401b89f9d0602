import { SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/app/_server/viewer";
import { Editor } from "@/components/action-types/editor";
import { NoAccess } from "@/components/action-types/no-access";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { mayReadActionTypes } from "@/lib/action-types/owners";
import { actionName } from "@/lib/gate/action";
import { openActionType } from "@/lib/policy/open-action-type";
import { previewDraft } from "../preview";

export const metadata: Metadata = { title: "Action type" };

const query = z.object({
  type: z.string().regex(actionName).optional(),
  version: z.coerce.number().optional(),
});

export default async function EditActionTypePage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  if (!mayReadActionTypes(viewer)) return <NoAccess />;
  const asked = query.safeParse(await searchParams).data;
  const opened = asked && (await openActionType(viewer, asked.type ?? "", asked.version));
  if (!opened) {
    return (
      <Empty icon={SearchX} title="There is no such type or version">
        <p>The link may have been cut short.</p>
        <ButtonLink href="/actions">All action types</ButtonLink>
      </Empty>
    );
  }
  return (
    <Editor
      key={JSON.stringify(asked)}
      opened={opened}
      preview={await previewDraft(viewer, opened.draft)}
      viewerId={viewer.id}
    />
  );
}
