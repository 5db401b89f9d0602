import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { NoAccess, Refusal } from "@/components/rules/refusals";
import { RulePage } from "@/components/rules/rule-page";
import { viewRule } from "@/lib/policy/view-rule";
import { maySeeRules } from "@/lib/rules/catalogue";

export const metadata: Metadata = { title: "Rule" };

export default async function ViewRulePage({
  searchParams,
}: {
  searchParams: Promise<{ name?: string | string[] }>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  if (!maySeeRules(viewer)) return <NoAccess />;
  const { name } = await searchParams;
  const rule = typeof name === "string" && (await viewRule(viewer, name));
  if (rule) return <RulePage rule={rule} />;
  return <Refusal code="not_found" message="There is no such rule, or it is not yours to see." />;
}
