import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { NoAccess } from "@/components/action-types/no-access";
import { TypeList } from "@/components/action-types/type-list";
import { Page } from "@/components/ui/page";
import { mayEdit, mayReadActionTypes } from "@/lib/action-types/owners";
import { listActionTypes } from "@/lib/policy/list-action-types";

export const metadata: Metadata = { title: "Actions" };

export default async function ActionsPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  return (
    <Page
      title="Actions"
      lead="Describe what each type of action does, so that reviewers see its consequence first."
    >
      {mayReadActionTypes(viewer) ? (
        <TypeList {...await listActionTypes(viewer)} mayDescribe={mayEdit(viewer, viewer.id)} />
      ) : (
        <NoAccess />
      )}
    </Page>
  );
}
