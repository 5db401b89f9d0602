import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/app/_server/viewer";
import { NoAccess } from "@/components/rules/refusals";
import { RuleGroups } from "@/components/rules/rule-groups";
import { Page } from "@/components/ui/page";
import { mayEdit } from "@/lib/action-types/owners";
import { listRules } from "@/lib/policy/list-rules";
import { maySeeRules } from "@/lib/rules/catalogue";

export const metadata: Metadata = { title: "Rules" };

const query = z.object({
  search: z.string().max(200).catch(""),
  perGroup: z.coerce.number().int().min(1).catch(30),
});

export default async function RulesPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const asked = query.parse(await searchParams);
  return (
    <Page
      title="Rules"
      lead="Let the routine through, within limits that hold. Deny beats ask, ask beats allow, and with no rule a person is asked."
    >
      {maySeeRules(viewer) ? (
        <RuleGroups
          {...await listRules(viewer, asked)}
          {...asked}
          mayWrite={mayEdit(viewer, viewer.id)}
        />
      ) : (
        <NoAccess />
      )}
    </Page>
  );
}
